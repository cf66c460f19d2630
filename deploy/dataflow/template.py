"""The Flex Template's entry point: turns its named parameters into a command."""

import argparse
import shlex
import sys

from korcoref_pipelines.cli import main

if __name__ == "__main__":
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--input", required=True)
    parser.add_argument("--arguments", default="")
    args, from_launcher = parser.parse_known_args()
    workers = ["--sdk_location=container", "--number_of_worker_harness_threads=1"]
    sys.exit(main(["run", args.input, *shlex.split(args.arguments), *workers, *from_launcher]))
