#' Choose the language of verdicts, hints and findings
#'
#' A translated lesson calls this in its set-up. It holds for the session, and changes nothing
#' of R's own locale.
#'
#' @param locale `"ko"`, `"ru"` or `"es"`. `NULL` goes back to English.
#' @return `NULL`, invisibly.
#' @examples
#' \donttest{
#' set_locale("es")
#' check_exercise("1.1", file.path(tempdir(), "logs", "1.1"))
#' set_locale(NULL)
#' }
#' @export
set_locale <- function(locale) {
  locale <- optional(locale, one_text)
  with_tutor_errors(python_module("tutor.locales")$set_locale(locale))
  invisible()
}
