#' The path of the Palmer penguins
#'
#' A CSV file with a row for each of 344 birds, for lessons 10 and 11. It holds the same table as
#' `datasets::penguins` in R 4.5. Kristen Gorman and Palmer Station LTER measured the birds, and
#' gave the data away under CC0.
#'
#' @return The file's path.
#' @examples
#' \donttest{
#' penguins <- read.csv(penguins_csv(), stringsAsFactors = TRUE)
#' summary(penguins)
#' }
#' @export
penguins_csv <- function() {
  as_native(python_module("tutor.bundled")$penguins_csv())
}
