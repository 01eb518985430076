// Which calls read Lua.
#include <array>
#include <optional>
#include <string>

#include <gtest/gtest.h>

#include <formic/formic.hpp>

#include "lua/unlinked.hpp"

namespace formic::testing {
namespace {

constexpr SourceText ant{"ant.lua", "return {behavior = 'wo' .. 'rker', vars = {x = 1}}"};

TEST(LuaLoading, EachSourceFileGetsWhatItLinks) {
    EXPECT_TRUE(load_text(ant));
    EXPECT_FALSE(load_text_unlinked(ant));
}

TEST(LuaLoading, ABuilderFindsABehaviourWhoseNameIsComputed) {
    Builder queen("queen");
    queen.var("child", {.type = "agent<worker>"}).root().update("log child.x");
    EXPECT_TRUE(queen.build({}, std::array{ant}));
}

TEST(LuaLoading, AWatcherReadsWhatTheProgramsLoaderCould) {
    std::string text(ant.text);
    const FileReader read = [&](const std::string&) { return std::optional(text); };
    EXPECT_FALSE(Loader(read).load("ant.lua"));
    World world;
    *world.add(*Loader(read, {lua_format()}).load("ant.lua"));
    Watcher watcher(world, Loader(read));
    text = "return {behavior = 'worker', vars = {x = 2}}";
    EXPECT_FALSE(watcher.poll());
    EXPECT_TRUE(watcher.poll().value());
}

}  // namespace
}  // namespace formic::testing
