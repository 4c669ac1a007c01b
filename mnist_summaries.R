#!/usr/bin/env Rscript
# The R demo: Rscript mnist_summaries.R [flags]. To read it, start at R/model.R and R/train.R.

if (!requireNamespace("tutor", quietly = TRUE)) {
  message("Error: this R lacks tutor. Use: python3 run.py exec Rscript mnist_summaries.R")
  quit(status = 2)
}
tutor::run_from_shell(tutor::train_mnist)
