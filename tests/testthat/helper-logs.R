# Writes a log with TensorFlow: `code` runs with a writer for `folder` as the default.
write_with_tensorflow <- function(folder, code) {
  load_tensorflow()
  writer <- tensorflow::tf$summary$create_file_writer(folder)
  with(writer$as_default(), code)
  writer$close()
  folder
}
