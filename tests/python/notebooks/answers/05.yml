"5.1":
  - wrong: the loss is measured on the training digits
    python: |
      model = new_model()
      with tutor.attempt("5.1"):
          train_writer = new_writer("logs/5.1/train")
          test_writer = new_writer("logs/5.1/test")
          step = 0
          for _epoch in range(3):
              for images, labels in train_data:
                  step += 1
                  loss = train_step(model, images, labels)
                  with train_writer.as_default():
                      tf.summary.scalar("loss", loss, step=step)
              test_loss = loss_of(train_labels, model(train_images))
              with test_writer.as_default():
                  tf.summary.scalar("loss", test_loss, step=step)
          train_writer.close()
          test_writer.close()
  - wrong: the test loss goes to the training writer
    python: {test_writer.as_default: train_writer.as_default}
  - wrong: the test loss has another tag
    python: {'"loss", test_loss': '"test_loss", test_loss'}
  - wrong: the step is the epoch
    python: {"test_loss, step=step": "test_loss, step=_epoch"}
  - wrong: the last batch's loss is logged
    r: {'"loss", test_loss': '"loss", loss'}
"5.2":
  - right: arrays with validation_split
    python: |
      with tutor.attempt("5.2"):
          callbacks = [
              tf.keras.callbacks.TerminateOnNaN(),
              tf.keras.callbacks.TensorBoard("logs/5.2", histogram_freq=1, update_freq=10, write_graph=False, write_images=True, write_steps_per_second=True),
          ]
          history = new_model().fit(train_images.numpy(), train_labels.numpy(), batch_size=100, validation_split=0.2, epochs=3, callbacks=callbacks, shuffle=False, verbose=0)
      print(tutor.read_log("logs/5.2").query("tag == 'batch_loss'").step.tolist())
  - wrong: it validates on the training digits
    python: |
      with tutor.attempt("5.2"):
          callbacks = [tf.keras.callbacks.TensorBoard("logs/5.2", histogram_freq=1, update_freq=10)]
          history = new_model().fit(train_data, validation_data=train_data, epochs=3, callbacks=callbacks, shuffle=False, verbose=0)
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
