# project.py adds the side menus.
project:
  type: website
  render: ["index.md", "*/*.md"]
  resources: ["*/_python/*", "*/_r/*"]
website:
  title: tutor
  page-navigation: true
  bread-crumbs: false
  search: {type: overlay}
  navbar:
    pinned: true
    background: "#1f3a5f"
    left:
      - {text: Course, href: index.md}
      - {text: Manual, href: manual/commands.md}
      - {text: Functions, href: manual/functions.md}
format:
  html:
    # Read the Markdown as GitHub and Jupyter do: `$` is R's, and `@` cites nobody.
    from: markdown-tex_math_dollars-citations-smart-fancy_lists+lists_without_preceding_blankline+gfm_auto_identifiers
    html-math-method: plain
    toc: true
    css: site.css
    include-in-header: switch.html
    html-table-processing: none
    grid: {body-width: 900px}
