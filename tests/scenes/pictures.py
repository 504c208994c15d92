"""The tutorial, step by step, with a screenshot of each."""

from pathlib import Path

from support.projects import wait_until
from urban_fabric.ui.report.document import export_report


def take(desk, folder):
    def shoot(name, widget=None):
        desk.shoot(Path(folder, f"{name}.png"), widget)

    desk.use_menu(1)
    wait_until(lambda: desk.dock.setup.proposal.is_settled)
    shoot("set-up")
    study = desk.run()
    shoot("screenshot")
    desk.open.viewing.choose(study.clusters[0].node)
    desk.page(1)
    shoot("cluster", desk.dock)
    splits = [row.nnz for row in study.histories.of_block[5]]
    desk.open.viewing.pick((5, splits.index(3)))
    desk.page(2)
    shoot("block", desk.dock)
    desk.page(3)
    shoot("totals", desk.dock)
    export_report(study, desk.folder / "report.pdf")
