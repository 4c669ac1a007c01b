"5.1":
  - wrong: the test loss goes to the training writer
    python: {test_writer.as_default: train_writer.as_default}
  - wrong: the test loss has another tag
    python: {'"loss", test_loss': '"test_loss", test_loss'}
  - wrong: the step is the epoch
    python: {"test_loss, step=step": "test_loss, step=_epoch"}
  - wrong: the last batch's loss is logged
    r: {'"loss", test_loss': '"loss", loss'}
"5.2":
  - wrong: there is no validation data
    python: {"validation_data=test_data,": ""}
  - wrong: there are no histograms
    python: {"histogram_freq=1, ": ""}
  - wrong: update_freq is not set
    r: {", update_freq = 10L": ""}
"5.3":
  - wrong: the step is the batch's number
    python: {step=self.step: step=batch + 1}
    r: {step = self$step): step = batch + 1L)}
  - wrong: the count starts at 0
    python: {step=self.step: step=self.step - 1}
  - wrong: the writer is not the default
    python: {"with self.writer.as_default():": "if True:"}
