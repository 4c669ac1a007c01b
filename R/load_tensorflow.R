#' Load TensorFlow quietly
#'
#' TensorFlow prints notices at start-up that look like errors. Call this before the first use
#' of `tf` to leave them out. Real errors still show.
#'
#' @return `NULL`, invisibly.
#' @examples
#' \donttest{
#' load_tensorflow()
#' tensorflow::tf$add(1, 2)
#' }
#' @export
load_tensorflow <- function() {
  with_tutor_errors(python_module("tutor.quiet")$load_tensorflow())
  invisible()
}
