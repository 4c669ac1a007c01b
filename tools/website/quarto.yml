# project.py adds the side menus.
project:
  type: website
  render: ["index.md", "*/*.md"]
  resources: ["*/_python/*", "*/_r/*", site.js]
website:
  title: tutor
  page-navigation: true
  back-to-top-navigation: true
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
    toc-location: right-body # site.css shows the one that the screen has room for
    lightbox: false # pictures.js does this
    css: site.css
    include-in-header: {text: '<script src="/site.js"></script>'}
    html-table-processing: none
    grid: {body-width: 900px}
