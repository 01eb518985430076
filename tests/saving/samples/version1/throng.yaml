behavior: throng
vars: {seen: 0}
host: {look: {query: [], returns: float}}
update: seen += look()
