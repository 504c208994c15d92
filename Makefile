# Each target installs what it needs on first use. QGIS=debian or QGIS=conda picks the QGIS.
PYTHON := scripts/python

# The tests that need no part of QGIS but Qt.
WITHOUT_QGIS := tests/core/clustering tests/core/formats/test_pmml.py tests/core/formats/test_graphml.py \
  tests/core/classes \
  tests/ui/dendrogram/test_layout.py tests/ui/test_plain_widgets.py tests/test_syntax.py
QUICK := tests/test_translations.py tests/test_formats.py tests/release/test_source.py tests/test_syntax.py \
  tests/core/test_pipeline.py tests/core/blocks/test_build.py tests/core/evolution/test_follow.py \
  tests/core/clustering/test_api.py tests/core/store/test_store.py

.PHONY: demo check test oldest run zip lint bench pictures clean

demo:  ## Run the sample town, and write its study, map, tree and report in build/demo
	$(PYTHON) scripts/demo.py build/demo

check: lint  ## Run the linters and the quick tests, in under a minute
	$(PYTHON) -m pytest -q $(QUICK)

test:  ## Run the tests, those that drive QGIS itself included
	$(PYTHON) -m pytest $(ARGS)

oldest:  ## Run what needs no QGIS on Python 3.9, numpy 1.20, scipy 1.5 and PyQt6
	QGIS=none $(PYTHON) -m pytest -q $(WITHOUT_QGIS) --ignore tests/core/clustering/test_kernels.py $(ARGS)

run:  ## Open QGIS with the plugin and the sample, in a profile of its own
	$(PYTHON) scripts/desktop.py

zip:  ## Write dist/urban_fabric.zip, for Install from ZIP
	python3 scripts/package.py dist/urban_fabric.zip

lint:  ## Run ruff, Bandit and mypy
	scripts/lint

bench:  ## Time the plugin beside its peers; TOPICS=kernels picks some
	$(PYTHON) --peers tests/benchmarks/run.py $(TOPICS)

pictures:  ## Take the manual's pictures
	$(PYTHON) scripts/pictures.py docs/pictures

clean:
	rm -rf build dist
