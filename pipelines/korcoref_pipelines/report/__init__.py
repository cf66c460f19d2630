"""One self-contained HTML page about an output folder."""

from korcoref_pipelines.report.contents import read_contents
from korcoref_pipelines.report.page import render_page

__all__ = ["read_contents", "render_page"]
