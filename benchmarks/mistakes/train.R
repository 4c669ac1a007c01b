# Trains one half's R programs that are not cached, then prints the cases as a line of JSON.
# Rscript train.R JOB FOLDER CACHE [NAME]
# The job is "log" for real_mistakes.py, and "trained" or "untrained" for fixes.py.
# A case's file sees the names defined here. The tests and the results are Python's.

library(tutor)
job <- commandArgs(trailingOnly = TRUE)[1]
arguments <- commandArgs(trailingOnly = TRUE)[-1]
cases_folder <- normalizePath(arguments[1])
benchmarks <- dirname(dirname(cases_folder))

load_tensorflow()
keras <- tensorflow::tf$keras
shared <- reticulate::import_from_path("mistakes.program", benchmarks)
training <- reticulate::import_from_path("mistakes.training", benchmarks)

mistake <- function(source, named_by, build, inferred = FALSE) {
  list(source = source, named_by = as.list(named_by), inferred = inferred, build = build)
}

dense <- function(units, activation = NULL) {
  keras$layers$Dense(as.integer(units), activation = activation)
}

sequential <- function(x, layers, optimizer, loss, metric) {
  model <- keras$Sequential(c(keras$Input(as.list(dim(x)[-1])), layers))
  model$compile(optimizer, loss, metrics = as.list(metric), jit_compile = FALSE)
  model
}

program <- function(model, x, y, fit, test, claim = NULL) {
  list(model = model, x = x, y = as.array(y), fit = fit, test = test, claim = claim)
}

classes <- function(x, y) shared$classes(x, as.array(y))

numbers <- function(x, y, unit = 1) shared$numbers(x, as.array(y), unit)

# A noisy regression, with inputs and labels of mean 0 and deviation 1, and 500 rows to test on.
regression <- function(rows, columns) {
  x <- matrix(rnorm((rows + 500) * columns), ncol = columns)
  y <- drop(x %*% rnorm(columns)) + abs(x[, 1])
  y <- drop(scale(y + rnorm(length(y), sd = 0.2 * sd(y))))
  train <- seq_len(rows)
  list(x = x[train, ], y = y[train], test_x = x[-train, ], test_y = y[-train])
}

digits <- function(rows) {
  mnist <- load_mnist()
  list(
    x = as.array(mnist$train_images[1:rows, ]), y = as.array(mnist$train_labels[1:rows]),
    test_x = as.array(mnist$test_images[1:500, ]), test_y = as.array(mnist$test_labels[1:500])
  )
}

train <- function(case, fixed, folder) {
  training$start(folder)
  set.seed(training$SEED)
  built <- case$build(fixed)
  callback <- summaries_callback(folder, list(built$x, built$y))
  training$save(training$fit(do.call(shared$Program, built), callback), folder)
}

try_mistake <- function(case, folder) {
  build <- function(fixed) {
    set.seed(training$SEED)
    do.call(shared$Program, case$build(fixed))
  }
  fixing <- reticulate::import_from_path("mistakes.fixing", benchmarks)
  fixing$try_mistake(build, folder, job == "trained")
}

cases <- new.env()
for (file in list.files(cases_folder, "\\.R$", full.names = TRUE)) sys.source(file, cases)
cases <- as.list(cases, sorted = TRUE)
if (length(arguments) > 2) cases <- cases[names(cases) == arguments[3]]
for (name in names(cases)) {
  if (job != "log") try_mistake(cases[[name]], file.path(arguments[2], name))
  for (twin in if (job == "log") c("faulty", "fixed")) {
    folder <- file.path(arguments[2], paste0(name, "-", twin))
    if (!training$is_cached(folder)) train(cases[[name]], twin == "fixed", folder)
  }
}
labels <- lapply(names(cases), \(name) list(name = name, named_by = cases[[name]]$named_by))
cat("\n", jsonlite::toJSON(labels, auto_unbox = TRUE), "\n", sep = "")
