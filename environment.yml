# The environment that run.py builds. `conda env create` reads this file too.
name: tutor
channels:
  - conda-forge
dependencies:
  - python=3.12
  - r-base=4.5.3
  - r-reticulate=1.46.0
  - r-tensorflow=2.20.0
  - r-irkernel=1.3.2
  - r-testthat=3.3.2
  - r-lintr=3.3.0_1
  - r-roxygen2=8.1.0
  - r-remotes=2.5.0
  - r-withr=3.0.3
  - pip
  - pip:
      - -r requirements.txt
