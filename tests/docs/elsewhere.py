"""The examples that page_test.py leaves to others, each with the test or script that runs it."""

# By page and language. Each of these tests takes all such blocks of its page, so it runs a new one too.
BLOCKS = {
    ("README", "cpp"): "snippets_test.cpp",
    ("automata", "cpp"): "snippets_test.cpp",
    ("behaviors", "cpp"): "snippets_test.cpp",
    ("c-api", "c"): "Docs.TheCExampleRuns",
    ("c-api", "text"): "Docs.TheCExampleRuns",
    ("c-api", "yaml"): "Docs.TheCExampleRuns",
    ("cookbook", "cpp"): "Docs.TheCookbookExamplesRun",
    ("embedding", "cpp"): "Docs.TheEmbeddingExamplesRun",
    ("embedding", "yaml"): "Docs.TheEmbeddingExamplesRun",
    ("inspector", "cpp"): "Docs.TheInspectorExampleRuns",
    ("lua-module", "lua"): "tests/lua_module/manual_test.lua",
    ("reflection", "c"): "Docs.TheCReflectionExampleRuns",
    ("reflection", "cpp"): "tests/reflection/page_test.cpp",
    ("reflection", "lua"): "tests/lua_module/reflection_test.lua",
    ("reflection", "text"): "each of those three",
    ("replay", "cpp"): "Docs.TheReplayExamplesRun",
    ("replay", "yaml"): "Docs.TheReplayExamplesRun",
    ("saving", "cpp"): "Docs.TheSavingExamplesRun",
    ("streaming", "cpp"): "Docs.TheStreamingExamplesRun",
    ("tuning", "cpp"): "tests/tune/page_test.cpp",
}

# By page and first words. These build Formic itself, change the system or need other machines.
COMMANDS = {
    ("README", "make "): ".ci/run",
    ("tuning", "mpirun "): "tests/tune/parallel_test.cpp, on one machine",
}
