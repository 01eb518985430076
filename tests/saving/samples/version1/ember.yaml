vars: {heat: 1}
update: heat *= 0.00001
