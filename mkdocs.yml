# `mkdocs build` writes the site to build/site/, and `mkdocs serve` shows it while you edit.
site_name: ttt
site_description: Exact, fast tic-tac-toe for Python
site_dir: build/site
strict: true
use_directory_urls: false # so that the site also opens from a folder
hooks: [docs/site/pages.py]
exclude_docs: |
  /*.py
  /site/*.py
  __pycache__/
watch: [README.md, CHANGELOG.md, examples, ttt]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

# Paths are those of the repository. See docs/site/pages.py.
nav:
  - Home: README.md
  - Manual:
      - docs/api.md
      - docs/playing.md
      - docs/performance.md
      - Games:
          - docs/larger-boards.md
          - docs/connect-four.md
          - docs/ultimate.md
          - docs/your-own-game.md
      - Bots:
          - docs/agents.md
          - docs/grading.md
          - docs/engine.md
          - docs/training.md
      - Files and data:
          - docs/commands.md
          - docs/reading-boards.md
          - docs/records.md
          - docs/arrays.md
      - Solving:
          - docs/proofs.md
          - docs/certificates.md
      - The project:
          - docs/architecture.md
  - Lesson: examples/lesson.ipynb
  - Examples: [] # every other file in examples/
  - Reference:
      - docs/reference/boards.md
      - docs/reference/rules.md
      - docs/reference/solving.md
      - docs/reference/agents.md
      - docs/reference/matches.md
      - docs/reference/grading.md
      - docs/reference/batch.md
      - docs/reference/envs.md
      - docs/reference/tui.md
      - docs/reference/core.md
  - Changelog: CHANGELOG.md

theme:
  name: material
  font: false # the site loads nothing from other hosts
  icon:
    logo: material/pound
  features: [content.code.copy, navigation.footer, navigation.sections, navigation.tabs]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate

extra_css: [docs/site/style.css]

markdown_extensions:
  - attr_list
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } } # as on GitHub

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: null # they are plain prose
            extensions: [docs/site/docstrings.py]
            filters: ["!^_", "^__call__$"]
            line_length: 88
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            show_symbol_type_heading: true
            signature_crossrefs: true
