# One entry for each "In TensorBoard" step of a lesson, in order. `runs` and `tags` are TensorBoard's
# filters, `run` chooses a graph, and `then` lists Playwright's actions, each with its selector.
01-graphs:
  - {tab: graphs, run: flat, then: [{wait_for: g.node}]}
  - {tab: graphs, run: scoped, then: [{dblclick: "g.node[data-name=total]"}]}
02-summaries:
  - {tab: scalars, runs: ^tea, tags: tea, smoothing: 0.6}
  - {tab: histograms, runs: drift}
  - {tab: images, runs: images}
  - {tab: audio, height: 450}
  - {tab: projector, seconds: 15}
  - {tab: hparams}
03-mnist:
  - {tab: histograms, runs: healthy/validation, tags: layer1.*activations}
  - {tab: histograms, runs: dead/validation|healthy/validation, tags: layer1/biases}
  - {tab: distributions, runs: too_fast/validation|healthy/validation, tags: layer1/weights}
  - {tab: scalars, runs: overfit|healthy, tags: ^cross_entropy$|^accuracy$}
  - tab: graphs
    run: demo/train
    height: 900
    then:
      - click: .tags-row paper-dropdown-menu
      - click: .tags-row paper-item:text-is('step099')
      - click: paper-radio-button:has-text('Compute time')
04-two-languages:
  - {tab: scalars, runs: original|again|other_language|seed_1, tags: loss}
05-writers-and-callbacks:
  - {tab: scalars, runs: loop|keras, tags: _loss|^loss}
  - {tab: images, tags: missed_digits}
  - {tab: scalars, runs: trax, tags: CategoryCrossEntropy|training/learning_rate}
06-checkpoints:
  - {tab: scalars, runs: first|unbroken, tags: loss|gradient_norm}
  - {tab: scalars, runs: weights_only|unbroken, tags: loss|update_norm}
  - {tab: scalars, runs: restored|unbroken, tags: loss|update_norm}
07-pipelines-and-distribution:
  - {tab: scalars, tags: psnr|loss}
08-diagnose-this-dashboard:
  - {tab: scalars, tags: loss}
09-your-own-model:
  - {tab: scalars, runs: healthy, tags: ^loss$|^accuracy$}
  - {tab: histograms, runs: ill/train|cured/train, tags: conv1/activations}
