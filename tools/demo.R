library(cogchoice)

combined <- subset(trueblood_inference, experiment == "combined")
model <- mlba_model(n ~ I(p / 10) + I(q / 10) | set)
print(fit(model, combined, method = "ls", seed = 1))
