from pathlib import Path

from setuptools import find_packages, setup

PACKAGE_DIRS = {
    "korcoref_core": "korcoref_core",
    "korcoref_models": "models/korcoref_models",
    "korcoref_pipelines": "pipelines/korcoref_pipelines",
}

setup(
    name="korcoref",
    version="0.1.0",
    description="Korean coreference and entity linking: raw text in, Parquet entity tables out",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0 AND CC-BY-SA-4.0",
    license_files=["LICENSE", "MODEL_CARD.md"],
    python_requires=">=3.11",
    package_dir=PACKAGE_DIRS,
    packages=[
        name
        for package, folder in PACKAGE_DIRS.items()
        for name in [package, *(f"{package}.{sub}" for sub in find_packages(folder))]
    ],
    package_data={
        "korcoref_core": ["py.typed", "data/*"],
        "korcoref_models": ["py.typed", "weights/*", "default_kb/*"],
        "korcoref_pipelines": ["py.typed", "data/*"],
    },
    install_requires=[
        "apache-beam>=2.79,<2.80",
        "fsspec>=2025.1",
        # The shipped networks learnt this Kiwi model's segmentation.
        "kiwipiepy>=0.24,<0.25",
        "mwparserfromhell>=0.7",
        "numpy>=2",
        "pyarrow>=17",
        "safetensors>=0.4",
        "scipy>=1.13",
        "torch>=2.9",
        "threadpoolctl>=3.5",
        "tqdm>=4.66",
    ],
    extras_require={
        "s3": ["s3fs"],
        "gcp": ["apache-beam[gcp]", "gcsfs"],
        "dev": [
            "datasets",
            "duckdb",
            "mypy",
            "pandas",
            "playwright",
            "psutil",
            "pytest",
            "pytest-xdist",
            "ruff",
            "s3fs",
        ],
    },
    entry_points={"console_scripts": ["korcoref = korcoref_pipelines.cli:main"]},
)
