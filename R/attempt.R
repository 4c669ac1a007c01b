#' Try an exercise without risking its last log
#'
#' Removes the exercise's folder, and then runs `code`, which writes the new log. If `code` fails
#' or is interrupted, the log that was there before comes back.
#'
#' @param exercise The exercise's name, such as `"3.2"`. Its log is the folder of that name in
#'   `log_dir`.
#' @param code The code that writes the log, in braces. Variables that it assigns are still there
#'   afterwards.
#' @param log_dir The folder that holds the exercises' logs.
#' @return `NULL`, invisibly.
#' @examples
#' \donttest{
#' logs <- tempfile()
#' attempt("1.1", log_dir = logs, {
#'   writer <- tensorflow::tf$summary$create_file_writer(file.path(logs, "1.1"))
#'   with(writer$as_default(), tensorflow::tf$summary$scalar("result", 40, step = 0L))
#'   writer$close()
#' })
#' }
#' @export
attempt <- function(exercise, code, log_dir = "logs") {
  attempts <- python_module("tutor.classroom.student.attempt")
  this <- with_tutor_errors(attempts$attempt(one_text(exercise), log_dir = one_path(log_dir)))
  with_tutor_errors(this$begin())
  finished <- FALSE
  on.exit(cat(reticulate::py_capture_output(with_tutor_errors(this$end(finished)))))
  withCallingHandlers(code, error = function(error) {
    if (!inherits(error, "tutor_error")) {
      with_tutor_errors(python_module("tutor.disk")$raise_if_full(conditionMessage(error)))
    }
  })
  finished <- TRUE
  invisible()
}
