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
#' @param install_from The address from which a notebook installs tutor when it is on Colab: that
#'   of its git repository, of a `.zip` or `.tar.gz` of that, or a whole path.
#' @param locale `"ko"`, `"ru"` or `"es"`, for translated lessons, with the glossary and the first
#'   steps.
#' @return The paths of the files that are new.
#' @examples
#' \donttest{
#' copy_lessons(file.path(tempdir(), "course"), language = "r", format = "qmd")
#' }
#' @export
copy_lessons <- function(dir, language = NULL, solutions = FALSE, format = "ipynb",
                         install_from = NULL, locale = NULL) {
  arguments <- list(
    one_path(dir),
    language = optional(language, one_text), solutions = one_flag(solutions),
    format = one_text(format), install_from = optional(install_from, one_path),
    locale = optional(locale, one_text)
  )
  module <- python_module("tutor.classroom.student.handout")
  vapply(with_tutor_errors(do.call(module$copy_lessons, arguments)), python_text, "")
}
