#' Check an exercise
#'
#' Checks the log that an exercise wrote, never its code, so R and Python answers are judged alike.
#' Unsolved or missing work is no error. The result says when the log was written, and whether it
#' is unchanged since the last check, as it is after a cell that failed.
#'
#' @param exercise The exercise's name, such as `"3.2"`.
#' @param log_dir The folder that it wrote to.
#' @param ... Must be empty, so that the options are named.
#' @param rubric A rubric file of your own, in place of the lesson's.
#' @param locale `"ko"`, `"ru"` or `"es"`, to translate a lesson's hints.
#' @return A list that prints what passed, what is missing and a hint. Its fields are `exercise`,
#'   `title`, `passed`, `checks` (a data frame with `check`, `passed` and `found`), `problem` (why
#'   there was nothing to check), `hint`, and the marks so far as `score` and `max_score`.
#' @seealso [hand_in()]
#' @examples
#' \donttest{
#' result <- check_exercise("1.1", file.path(tempdir(), "logs", "1.1"))
#' result
#' result$passed
#' }
#' @export
check_exercise <- function(exercise, log_dir, ..., rubric = NULL, locale = NULL) {
  check_no_dots(...)
  arguments <- list(
    one_text(exercise), one_path(log_dir),
    rubric = optional(rubric, one_path), locale = optional(locale, one_text)
  )
  as_result(from_python("check_exercise", arguments, "checks"), "tutor_exercise")
}

#' @export
format.tutor_exercise <- function(x, ...) attr(x, "text")

#' @export
print.tutor_exercise <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

# What Jupyter shows.
#' @exportS3Method repr::repr_html
repr_html.tutor_exercise <- function(obj, ...) attr(obj, "html") # nolint: object_name_linter.
