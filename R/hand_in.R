#' Make the zip to hand in
#'
#' `hand_in(3)` packs `logs/3.1`, `logs/3.2` and so on into `lesson-3.zip`, beside `log_dir`, and
#' says which exercises pass. Run it again whenever you have changed an answer.
#'
#' @param lesson The lesson's number.
#' @param ... Must be empty, so that the options are named.
#' @param name Your name, to make the file `NAME-lesson-3.zip`. Canvas and Moodle add it themselves.
#' @param log_dir The folder that holds the exercises' folders.
#' @param rubric The rubric file, for a lesson that has its own.
#' @return A list with `path`, which is `NULL` if no exercise has a log yet, and `passed`, a logical
#'   vector named by exercise.
#' @seealso [check_exercise()], [grade_submissions()]
#' @examples
#' \donttest{
#' log_dir <- file.path(tempfile(), "logs")
#' dir.create(log_dir, recursive = TRUE)
#' hand_in(1, log_dir = log_dir)
#' }
#' @export
hand_in <- function(lesson, ..., name = NULL, log_dir = "logs", rubric = NULL) {
  check_no_dots(...)
  result <- with_tutor_errors(python_module("tutor.classroom.lessons.hand_in")$hand_in(
    one_value(lesson),
    name = if (!is.null(name)) one_value(name), log_dir = one_path(log_dir),
    rubric = if (!is.null(rubric)) one_path(rubric)
  ))
  path <- if (!is.null(result$path)) reticulate::py_str(result$path)
  structure(
    list(path = path, passed = unlist(result$passed)),
    text = reticulate::py_repr(result), class = "tutor_hand_in"
  )
}

#' @export
format.tutor_hand_in <- function(x, ...) attr(x, "text")

#' @export
print.tutor_hand_in <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}
