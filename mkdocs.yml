site_name: netcd
site_dir: build/site
strict: true
use_directory_urls: false  # so that the pages also open from disk
hooks: [scripts/manual/hooks.py]
extra_css: [site.css]
extra:
  generator: false

theme:
  name: material
  font: false  # its fonts come from another host
  features: [navigation.tabs, navigation.footer, content.code.copy]

markdown_extensions:
  - attr_list
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}  # as GitHub's

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - How-to guides:
      - worked-study.md
      - choosing.md
      - migrating.md
      - porting-gds.md
      - Get a network in: [connecting.md, files.md, graph-files.md, heterogeneous.md]
      - Choose and describe it: [networks.md, profile.md, matrices.md]
      - Rank and pick nodes: [centrality.md, brokers.md, citations.md, selection.md, campaign.md]
      - Find groups: [communities.md, hierarchy.md, graphrag.md, community-models.md, clustering.md, unusual.md]
      - Study structure: [significance.md, mixing.md, cuts.md, backbones.md, paths.md]
      - Follow time and signs: [time.md, trends.md, tracking.md, temporal-paths.md, signs.md, balance.md, fraud.md]
      - Predict edges: [links.md, evaluating-links.md, recommending.md, similarity.md]
      - Learn about nodes: [embeddings.md, walks.md, vectors.md, classify.md]
      - Find patterns: [decompositions.md, decomposition-pictures.md, sdd.md, tensors.md, rules.md, text.md]
      - Run and show an analysis: [studies.md, report.md, drawing.md]
      - Use the results: [queries.md, export.md, interop.md]
      - Go larger or faster: [scale.md, cluster.md, networkx-backend.md]
  - Explanation: [storage.md, performance.md, architecture.md]
  - Reference:  # the hooks add the generated pages
      - Overview: reference.md
      - compatibility.md
      - fixtures/README.md
      - CHANGELOG.md
  - Contributing: CONTRIBUTING.md
