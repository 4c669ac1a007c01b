#' Write the demo, for you to change
#'
#' Writes `mnist_summaries.py` and `mnist_summaries.R`. Each is the whole demo in one file. A file
#' that is there already stays as it is.
#'
#' @param dir The folder, which is made if need be.
#' @return The paths of the files that are new.
#' @examples
#' \donttest{
#' copy_demo(file.path(tempdir(), "my-demo"))
#' }
#' @export
copy_demo <- function(dir) {
  dir <- one_path(dir)
  written <- with_tutor_errors(python_module("tutor.classroom.student.demo")$copy_demo(dir))
  vapply(written, python_text, character(1))
}
