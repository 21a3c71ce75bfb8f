# Universal kriging as gstat's manual does it: the best of three variograms, by weighted least squares.

as_points <- function(columns, names) {
  points <- setNames(as.data.frame(columns), names)
  sp::coordinates(points) <- ~ x + y
  points
}

gstat_grid <- function(sites, cells, ...) {
  suppressMessages(library(gstat))
  sites <- as_points(sites, c("x", "y", "a", "b", "z"))
  cells <- as_points(cells, c("x", "y", "a", "b"))
  model <- suppressWarnings(fit.variogram(variogram(z ~ a + b, sites), vgm(c("Exp", "Sph", "Mat"))))
  function() krige(z ~ a + b, sites, cells, model, nmax = 40, debug.level = 0)$var1.pred
}

gstat_given <- function(sites, cells, ...) {
  suppressMessages(library(gstat))
  sites <- as_points(sites, c("x", "y", "a", "b", "z"))
  cells <- as_points(cells, c("x", "y", "a", "b"))
  model <- vgm(1, "Mat", 10, 0.25, kappa = 1.5)
  function() with(krige(z ~ a + b, sites, cells, model, debug.level = 0)@data, c(var1.pred, var1.var))
}
