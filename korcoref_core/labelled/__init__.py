"""Documents labelled with coreference, and their file formats."""

from korcoref_core.labelled.corefud import write_corefud
from korcoref_core.labelled.document import LabelledDocument, Span, labelled_from
from korcoref_core.labelled.files import read_labelled
from korcoref_core.labelled.json_lines import write_labelled

__all__ = ["LabelledDocument", "Span", "labelled_from", "read_labelled", "write_corefud", "write_labelled"]
