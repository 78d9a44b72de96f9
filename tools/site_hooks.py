"""MkDocs hooks: pages under zh/ get the theme's Chinese words and `lang`, which also picks Chinese glyphs."""


def on_page_context(context, page, config, **_):
    config.theme["language"] = "zh" if page.file.src_uri.startswith("zh/") else "en"
    return context
