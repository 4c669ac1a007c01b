# NOT YET RUN. actionlint checks this file, but no GitHub runner has executed it.
# In the repository's settings, set Pages to publish from GitHub Actions.
name: site
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
concurrency: site
jobs:
  build:
    runs-on: ubuntu-latest # it has Chrome, which takes the screenshots
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: python3 run.py site --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: _site
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
