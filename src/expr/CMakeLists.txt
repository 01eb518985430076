target_sources(formic PRIVATE expression_parser.cpp lexer.cpp parser.cpp spelling.cpp token_stream.cpp)
