site_name: nearmean
use_directory_urls: false

theme:
  name: material
  font: false  # The site loads nothing from other hosts.
  features: [content.code.copy, navigation.footer, navigation.tabs, search.highlight]
extra_css: [site.css]
extra_javascript: [site.js]
hooks: [tools/site_hooks.py]

# With --strict, each of these fails the build.
validation:
  absolute_links: warn
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn

markdown_extensions:
  - pymdownx.highlight:
      pygments_lang_class: true
  - pymdownx.superfences
  - toc:
      permalink: true
      # Keeps Chinese headings in their anchors, as GitHub does.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

plugins:
  - search:
      lang: [en, zh]
      # jieba puts a zero-width space between Chinese words.
      separator: '[\s\u200b\-,.:;=()\[\]"`/，。、：；（）“”]+'
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            docstring_section_style: list
            docstring_options: {warn_missing_types: false, warn_unknown_params: false}
            filters: ["!^_"]
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false

nav:
  - Start: index.md
  - Guides:
      - guides/spending.md
      - guides/customers.md
      - guides/questionnaire.md
      - guides/curves.md
      - guides/app.md
      - guides/scikit-learn.md
      - guides/vector-index.md
      - guides/shards.md
      - guides/shipping.md
  - Reference:
      - reference/command.md
      - reference/reading.md
      - reference/preparing.md
      - reference/scaling.md
      - reference/questions.md
      - reference/reports.md
      - reference/json.md
      - reference/models.md
      - analyze and choose_k: reference/analyze.md
      - reference/estimators.md
      - reference/api.md
      - reference/large-data.md
      - reference/gpu.md
  - Explanations:
      - explanations/choosing-k.md
      - explanations/roles.md
      - explanations/evidence.md
      - explanations/methods.md
      - performance.md
      - architecture.md
  - 中文:
      - zh/index.md
      - zh/spending.md
      - zh/customers.md
      - zh/questionnaire.md
      - zh/curves.md
      - zh/app.md
