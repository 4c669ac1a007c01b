# Checks for the arguments of exported functions. python/tutor/arguments.py has the same ones.
# Each gives the value as Python wants it, and names the argument as the caller wrote it.

# Refuses NA, TRUE, NaN, infinities, text, factors, dates and vectors.
one_number <- function(x, low = -Inf, high = Inf, name = deparse1(substitute(x))) {
  if (!is_number(x, low, high)) refuse(name, paste0("one number", range_words(low, high)), x)
  as.double(x)
}

# Gives 10L for 10. Past 2^31, where R has no integers, the number stays a double.
one_whole <- function(x, low = -Inf, high = Inf, name = deparse1(substitute(x))) {
  if (!is_number(x, low, high) || x != round(x)) {
    refuse(name, paste0("one whole number", range_words(low, high)), x)
  }
  if (abs(x) <= .Machine$integer.max) as.integer(x) else as.double(x)
}

one_flag <- function(x, name = deparse1(substitute(x))) {
  if (!isTRUE(x) && !isFALSE(x)) refuse(name, "TRUE or FALSE", x)
  isTRUE(x)
}

# Text, or a number that serves as a name: 100000 gives "100000".
one_text <- function(x, name = deparse1(substitute(x))) {
  if (is_number(x)) return(plain_digits(x))
  if (!(is.character(x) || is.factor(x)) || length(x) != 1 || is.na(x)) refuse(name, "one text", x)
  as_utf8(as.character(x))
}

one_path <- function(x, name = deparse1(substitute(x))) {
  if (!is.character(x) || length(x) != 1 || is.na(x) || !nzchar(x)) refuse(name, "one path", x)
  as_utf8(if (startsWith(x, "~")) path.expand(x) else x) # on Windows, Python has another ~
}

# Any number of texts, as a list that keeps their names.
texts <- function(x, name = deparse1(substitute(x))) {
  if (!is.null(x) && !is.atomic(x) && !is.list(x)) refuse(name, "text", x)
  lapply(x, one_text, name = name)
}

# Checks a value that may be NULL: `optional(rubric, one_path)`.
optional <- function(x, check, ..., name = deparse1(substitute(x))) {
  if (!is.null(x)) check(x, ..., name = name)
}

check_no_dots <- function(...) {
  if (...length() > 0) {
    name <- c(names(list(...)), "")[1]
    if (nzchar(name)) abort("There is no option `", name, "`. Check its spelling.")
    abort("There are too many unnamed arguments. Give each option with its name.")
  }
}

# The C locale does not say what a byte outside ASCII means. Take it for UTF-8, as Python does.
as_utf8 <- function(x) {
  if (in_c_locale() && Encoding(x) == "unknown" && validUTF8(x)) Encoding(x) <- "UTF-8"
  enc2utf8(x)
}

# The way back. In the C locale, only plain bytes open as a path, or equal what the user typed.
as_native <- function(x) {
  if (in_c_locale() && is.character(x)) Encoding(x) <- "unknown"
  x
}

in_c_locale <- function() Sys.getlocale("LC_CTYPE") %in% c("C", "POSIX")

is_number <- function(x, low = -Inf, high = Inf) {
  is.numeric(x) && length(x) == 1 && is.finite(x) && x >= low && x <= high
}

plain_digits <- function(x) {
  format(as.vector(x), scientific = FALSE, digits = 15, decimal.mark = ".")
}

range_words <- function(low, high) {
  if (high < Inf) return(paste(" from", plain_digits(low), "to", plain_digits(high)))
  if (low > -Inf) paste0(", ", plain_digits(low), " or more")
}

refuse <- function(name, wanted, x) {
  is_plain <- is.null(x) || (is.atomic(x) && !is.object(x))
  found <- if (is_plain) deparse(x, 40, nlines = 1) else paste("a", class(x)[1])
  if (is_plain && length(x) > 1) found <- paste(length(x), "values")
  abort("`", name, "` must be ", wanted, ", but it is ", found, ".")
}
