# Turns restrictions into equal parameters, constants, bounds and orders.

# A link for each `=` or `<` in the text, with `>` turned round. A side is a name or a number.
parse_restrictions <- function(text) {
  lines <- sub("#.*", "", text$lines)
  filled <- which(grepl("[^[:space:]]", lines))
  check_limit(length(filled), limits$restrictions, "restrictions")
  links <- lapply(filled, function(number) parse_chain(lines[number], number, text$source))
  empty <- list(left = character(), right = character(), equal = logical(), line = integer())
  links <- do.call(Map, c(list(c, empty), links))
  check_limit(length(links$line), 10 * limits$restrictions, "links in restrictions")
  links
}

parse_chain <- function(line, number, source) {
  name <- "\\p{L}[\\p{L}\\p{N}_.]*"
  value <- "-?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]+)?"
  side <- paste0(name, "|", value, "(?:\\s*/\\s*", value, ")?")
  found <- gregexpr(paste0(side, "|[<>=]=?|\\S"), line, perl = TRUE)
  tokens <- c(regmatches(line, found)[[1]], "")
  is_side <- seq_along(tokens) %% 2 == 1
  valid <- ifelse(is_side, grepl(paste0("^(?:", side, ")$"), tokens, perl = TRUE), grepl("^[<>=]", tokens))
  valid[length(tokens)] <- length(tokens) > 2 && !is_side[length(tokens)]
  bad <- which(!valid)[1]
  if (!is.na(bad)) {
    wanted <- if (is_side[bad]) "a parameter or a number" else "`=`, `<` or `>`"
    seen <- if (nzchar(tokens[bad])) code(tokens[bad]) else "the end of the line"
    abort_syntax(source, number, c(found[[1]], nchar(line) + 1)[bad], paste0("expected ", wanted, ", but found ", seen))
  }
  at <- seq(2, length(tokens) - 1, by = 2)
  turned <- startsWith(tokens[at], ">")
  list(
    left = tokens[at + ifelse(turned, 1, -1)], right = tokens[at + ifelse(turned, -1, 1)],
    equal = startsWith(tokens[at], "="), line = rep(number, length(at))
  )
}

# NA for a name.
side_value <- function(sides) {
  value <- function(parts) Reduce(`/`, as.numeric(parts))
  is_number <- grepl("^[-.0-9]", sides)
  replace(rep(NA_real_, length(sides)), is_number, vapply(strsplit(sides[is_number], "/", fixed = TRUE), value, 0))
}

constant_names <- function(links) {
  sides <- c(links$left, links$right)
  sides[rep(links$line %in% links$line[links$equal & !is.na(side_value(sides))], 2)]
}

# A link that uses a parameter's plain name holds in every condition.
copy_links <- function(links, trees) {
  if (is.null(trees$conditions)) {
    return(links)
  }
  plain <- setdiff(trees$kin, trees$symbols)
  in_condition <- function(condition) {
    rename <- function(sides) replace(sides, sides %in% plain, paste0(sides, "_", condition)[sides %in% plain])
    list(left = rename(links$left), right = rename(links$right), equal = links$equal, line = links$line)
  }
  lapply(do.call(Map, c(list(c), lapply(trees$conditions, in_condition))), unname)
}

solve_restrictions <- function(links, ranges, source) {
  symbols <- ranges$name
  sides <- c(rbind(links$left, links$right))
  values <- side_value(sides)
  unknown <- which(is.na(values) & !sides %in% symbols | is.infinite(values))[1]
  if (!is.na(unknown)) {
    where <- paste0("The restriction in ", source, ", line ", rep(links$line, each = 2)[unknown], ",")
    check_parameter_names(sides[unknown], ranges["name"], where)
  }
  # Numbers join the parameters as nodes whose range is a point.
  nodes <- c(symbols, unique(sides[!is.na(values)]))
  points <- side_value(nodes[-seq_along(symbols)])
  left <- match(links$left, nodes)
  right <- match(links$right, nodes)
  class <- equal_classes(length(nodes), left[links$equal], right[links$equal], length(symbols))
  orders <- unique(cbind(class[left], class[right])[!links$equal, , drop = FALSE])
  own <- class_ranges(c(ranges$lower, points), c(ranges$upper, points), class)
  narrowed <- propagate_ranges(own, orders)
  check_consistent(narrowed, orders, class, nodes, length(symbols))
  collect_parameters(ranges, class, narrowed, orders)
}

# Each node's class is named by a node, which is the last parameter in a chain of equalities.
equal_classes <- function(count, left, right, parameters) {
  class <- seq_len(count)
  for (link in seq_along(left)) {
    pair <- class[c(left[link], right[link])]
    class[class %in% pair] <- if (pair[2] <= parameters) pair[2] else pair[1]
  }
  class
}

class_ranges <- function(lower, upper, class) {
  for (node in which(class != seq_along(class))) {
    lower[class[node]] <- max(lower[class[node]], lower[node])
    upper[class[node]] <- min(upper[class[node]], upper[node])
  }
  list(lower = lower, upper = upper)
}

# Bounds pass along orders. `depth` settles only if the orders have no cycle.
propagate_ranges <- function(ranges, orders) {
  ranges$depth <- numeric(length(ranges$lower))
  for (pass in seq_len(min(nrow(orders), length(ranges$depth)) + 1)) {
    before <- ranges
    largest_into <- function(x, offered, node) replace(x, node[order(offered)], pmax(x[node], offered)[order(offered)])
    ranges$lower <- largest_into(ranges$lower, ranges$lower[orders[, 1]], orders[, 2])
    ranges$upper <- -largest_into(-ranges$upper, -ranges$upper[orders[, 2]], orders[, 1])
    ranges$depth <- largest_into(ranges$depth, ranges$depth[orders[, 1]] + 1, orders[, 2])
    if (identical(ranges, before)) {
      break
    }
  }
  c(ranges, list(cyclic = ranges$depth != before$depth))
}

check_consistent <- function(ranges, orders, class, nodes, parameters) {
  members <- function(classes) {
    involved <- which(class %in% classes)
    enumerate(code(nodes[if (any(involved <= parameters)) involved[involved <= parameters] else involved]), 10)
  }
  cyclic <- intersect(which(ranges$cyclic), orders[, 1])
  if (length(cyclic) > 0) {
    abort(
      "parameter", "The restrictions contradict each other: the orders of ", members(cyclic), " lead in a circle.",
      hint = "Use `=` if these are meant to be equal."
    )
  }
  empty <- intersect(which(ranges$lower > ranges$upper), class)
  if (length(empty) > 0) {
    abort(
      "parameter", "The restrictions contradict each other or the bounds: ", members(empty[1]), " must be at least ",
      ranges$lower[empty[1]], " and at most ", ranges$upper[empty[1]], "."
    )
  }
}

collect_parameters <- function(ranges, class, narrowed, orders) {
  symbols <- ranges$name
  of_symbol <- class[seq_along(symbols)]
  kept <- sort(unique(of_symbol))
  constant <- narrowed$lower == narrowed$upper
  declare <- function(node) {
    range <- c(narrowed$lower[node], narrowed$upper[node])
    parameter(
      symbols[node], "", least = ranges$lower[node], most = ranges$upper[node], range = range, link = range,
      kin = ranges$kin[node]
    )
  }
  is_alias <- of_symbol != seq_along(symbols)
  free_orders <- orders[!constant[orders[, 1]] & !constant[orders[, 2]], , drop = FALSE]
  list(
    parameters = lapply(kept, declare),
    parameter_of = match(of_symbol, kept),
    aliases = stats::setNames(symbols[of_symbol[is_alias]], symbols[is_alias]),
    constants = stats::setNames(narrowed$lower[kept], symbols[kept])[constant[kept]],
    orders = lapply(seq_len(nrow(free_orders)), function(row) symbols[free_orders[row, ]])
  )
}
