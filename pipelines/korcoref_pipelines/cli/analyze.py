"""`korcoref analyze`."""

import argparse
import io
import json
from functools import partial

from korcoref_pipelines.cli.settings_options import add_settings_options, settings_from
from korcoref_pipelines.readers import add_text_options, read_options_from, read_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="a text (default: stdin)")
    parser.add_argument("--sentence-per-line", action="store_true", help="analyse each line as one sentence")
    parser.add_argument("--format", choices=("json", "conllu"), default="json")
    add_text_options(parser)
    add_settings_options(parser, "spacing", "parser", "model", "device")
    parser.set_defaults(spacing="off")  # so that the words are the text's own


def main(args: argparse.Namespace) -> None:
    from korcoref_core.analysis_formats import analysis_conllu, analysis_json
    from korcoref_core.document import Document
    from korcoref_core.morphology import add_morphemes
    from korcoref_models.chunking.chunker import Chunker
    from korcoref_models.stages import batches, each, load_step, stages_before

    settings = settings_from(args)
    text = read_text(args.file, read_options_from(args))
    texts = (
        [line.rstrip("\n") for line in io.StringIO(text, newline=None)] if args.sentence_per_line else [text]
    )
    steps = {
        stage.name: load_step(stage.name, settings) for stage in stages_before("rule_mentions", settings)
    }
    del steps["decoration"]  # every eojeol of the text is to be a word
    steps["morphemes"] = each(partial(add_morphemes, sentence_per_line=args.sentence_per_line))
    chunker = Chunker.load(settings.model, settings.device)
    for batch in batches(map(Document, texts)):
        for step in steps.values():
            step(batch)
        if args.format == "conllu":
            lines = [block for document in batch for block in analysis_conllu(document)]
        else:
            analyses = map(analysis_json, batch, chunker.chunk(batch))
            lines = [json.dumps(analysis, ensure_ascii=False) for analysis in analyses]
        for line in lines:
            print(line)
