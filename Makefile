# Each target installs what it needs on first use. QGIS=debian or QGIS=conda picks the QGIS.
PYTHON := scripts/python

.PHONY: demo test run zip lint bench pictures clean

demo:  ## Run the sample town, and write its study, map, tree and report in build/demo
	$(PYTHON) scripts/demo.py build/demo

test:  ## Run the tests, those that drive QGIS itself included
	$(PYTHON) -m pytest $(ARGS)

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
