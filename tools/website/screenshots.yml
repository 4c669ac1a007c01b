# One entry for each "In TensorBoard" step of a lesson, in order. Its picture shows the log as it
# is at that step. A step that opens an exercise's log gets no entry.
#
#   caption     in English; the catalogues translate it
#   tab         the dashboard
#   runs, tags  TensorBoard's two filters; the step must name each, in backticks
#   run         the run whose graph is shown; the step must name it too
#   smoothing   0 unless given
#   large       enlarges the first chart
#   then        Playwright's actions, each with its selector
#   height      of the picture, in pixels
#   seconds     how long the page needs to settle
01-graphs:
  - caption: The graph of the calculation. The unused `e` is set aside at the right.
    tab: graphs
    then: [{wait_for: g.node}]
  - caption: The box `total` is open, and shows `left` and `right`. The box `factor` is closed.
    tab: graphs
    run: scoped
    then: [{dblclick: "g.node[data-name=total]"}]
02-summaries:
  - caption: Tea cools in a cup and in a flask. The faint lines are the data, and the dark ones are smoothed.
    tab: scalars
    smoothing: 0.6
    large: true
  - caption: One hill, at the back, splits into two.
    tab: histograms
    large: true
  - caption: Two of the six digits, at the last step, where the noise is strongest.
    tab: images
    height: 660
  - caption: The player for the tone, which lasts two seconds.
    tab: audio
    height: 450
  - caption: 500 digits as a cloud of points.
    tab: projector
    seconds: 15
  - caption: A row for each learning rate, with its last loss.
    tab: hparams
03-mnist:
  - caption: Before ReLU, the values form a hill around 0. After it, the negative side is one spike.
    tab: histograms
    tags: layer1/.*activations
    height: 705
  - caption: Layer 1 of the dead run, beside the healthy one. Most of the dead run's biases stay at −3.
    tab: histograms
    runs: dead/validation|healthy/validation
    tags: layer1/biases|layer1/.*activations
    height: 955
  - caption: Layer 1's weights at a good learning rate, and at one that is too high. Compare the vertical axes.
    tab: distributions
    runs: too_fast/validation|healthy/validation
    tags: layer1/weights
    height: 455
  - caption: The two curves of `overfit` move far apart, and the healthy run lies between them.
    tab: scalars
    runs: overfit|healthy/validation
    tags: accuracy|cross_entropy
    height: 640
  - caption: The demo's graph, coloured by compute time.
    tab: graphs
    run: demo/train
    height: 900
    then:
      - click: .tags-row paper-dropdown-menu
      - click: .tags-row paper-item:text-is('step099')
      - click: paper-radio-button:has-text('Compute time')
04-two-languages:
  - caption: Five runs give three curves, because three of the runs are the same.
    tab: scalars
    large: true
05-writers-and-callbacks:
  - caption: Keras logs one loss for each epoch. The validation curve starts lower, and then the two cross.
    tab: scalars
    tags: epoch_loss
    large: true
  - caption: Two digits that the model still gets wrong after the last epoch.
    tab: images
    height: 660
  - caption: The loss in the two runs that Trax wrote by itself.
    tab: scalars
    tags: metrics/CategoryCrossEntropy
    height: 740
    large: true
06-checkpoints:
  - caption: The norm of the gradients, before clipping. `unbroken` goes on where `first` ends.
    tab: scalars
    tags: gradient_norm
    large: true
  - caption: With only the weights restored, the updates jump at step 201, and come down slowly.
    tab: scalars
    tags: update_norm
    large: true
  - caption: Four runs give three curves, because `restored` lies exactly on `unbroken`.
    tab: scalars
    tags: update_norm
    large: true
07-pipelines-and-distribution:
  - caption: The network passes the level line of `bicubic`. `one_replica` lies on the start of `two_replicas`.
    tab: scalars
    tags: psnr
    large: true
08-diagnose-this-dashboard:
  - caption: One run beside the healthy one. The loss of `d` does not fall.
    tab: scalars
    runs: ^d$|healthy
    large: true
09-your-own-model:
  - caption: Accuracy and loss of the healthy model, on the training set and on the validation set.
    tab: scalars
    tags: loss|accuracy
    height: 595
  - caption: The outputs of `conv1`. In the ill run they lie at −1 and 1, and in the cured run they spread out.
    tab: histograms
    runs: ill|cured
    tags: conv1/activations
    height: 510
10-from-a-table:
  - caption: The network's error on the training rows and on the validation rows. The flat line is the linear model.
    tab: scalars
    runs: linear|network
    tags: mae
    large: true
  - caption: The validation error of six trainings. Those with 4 units start higher.
    tab: scalars
    runs: validation
    height: 740
    tags: mae
    large: true
11-when-it-does-not-learn:
  - caption: A healthy run. The training curve and the validation curve end close together.
    tab: scalars
    runs: healthy
    tags: loss|accuracy
    height: 595
  - caption: With raw inputs, the first layer's outputs and the loss are far larger than in the healthy run.
    tab: scalars
    runs: healthy|raw
    tags: loss|hidden1/activations/summaries/max
    height: 680
  - caption: The right model learns one batch by heart. The loss of the copied model falls below 0.
    tab: scalars
    runs: batch
    tags: loss|accuracy
    height: 650
  - caption: The deep model's loss hardly moves, and it gives every bird the same answer.
    tab: scalars
    runs: deep
    tags: loss|prediction_spread
    height: 595
  - caption: The activations of each layer. The wide hill of `hidden1` breaks up into thin spikes.
    tab: histograms
    runs: deep
    tags: activations/summaries/histogram
    height: 1210
  - caption: The size of each layer's gradients. Compare the vertical axes.
    tab: scalars
    runs: deep
    tags: gradients/kernel/summaries/stddev
    height: 1370
  - caption: At the high rate, the loss leaps, the weights move far, and units die.
    tab: scalars
    runs: healthy|rate
    tags: loss|weights_moved|hidden2.*dead
    height: 790
  - caption: With the rows in the file's order, the training accuracy is almost 1, and the validation accuracy is 0.
    tab: scalars
    runs: file_order
    tags: accuracy
    large: true
