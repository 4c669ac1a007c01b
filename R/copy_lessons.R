#' Hand out the lessons
#'
#' Puts the lessons in the folders `python` and `r` under `dir`. A file that is there already
#' stays as it is, so a student's work is never lost.
#'
#' @param dir The folder, which is made if need be.
#' @param language `"python"` or `"r"`. The default is both.
#' @param solutions Hand out the solved lessons instead? They go to `python-solutions` and
#'   `r-solutions`, where running them cannot replace the student's own logs.
#' @param format `"ipynb"` for Jupyter, or `"qmd"` for Quarto and RStudio.
#' @return The paths of the files that are new.
#' @examples
#' \donttest{
#' copy_lessons(file.path(tempdir(), "course"), language = "r", format = "qmd")
#' }
#' @export
copy_lessons <- function(dir, language = NULL, solutions = FALSE, format = "ipynb") {
  if (!is.character(dir) || length(dir) != 1 || is.na(dir)) {
    abort("`dir` must be one path, such as \"course\".")
  }
  if (!isTRUE(solutions) && !isFALSE(solutions)) {
    abort("`solutions` must be TRUE or FALSE.")
  }
  written <- with_tutor_errors(python_module("tutor.classroom.lessons.handout")$copy_lessons(
    enc2utf8(path.expand(dir)),
    language = language, solutions = solutions, format = format
  ))
  vapply(written, reticulate::py_str, character(1))
}
