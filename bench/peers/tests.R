# Peers of bench/jobs/tests.ts. Each function prepares its inputs and returns the work to time.

adonis <- function(x, group, age, mass) {
  loadNamespace("vegan")
  terms <- data.frame(group = factor(group), age, mass)
  function() {
    distances <- vegan::vegdist(x / rowSums(x))
    table <- vegan::adonis2(distances ~ group + age + mass, terms, by = "margin", permutations = 9999)
    unlist(table["group", c("Pr(>F)", "F")])
  }
}
