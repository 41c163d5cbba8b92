format: 1
id: DIA-001
signed: c58f777e6e03b393
