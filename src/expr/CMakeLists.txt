target_sources(formic PRIVATE expression_parser.cpp lexer.cpp parser.cpp post_parser.cpp spelling.cpp token_stream.cpp)
