// Who is let in, and clients that misbehave.
#include <csignal>
#include <list>
#include <thread>

#include "inspector/game.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

TEST(InspectorSafety, EveryRequestNeedsTheToken) {
    Game game;
    const Game other;
    EXPECT_THAT(game.inspector->url(),
                ::testing::MatchesRegex(R"(http://127\.0\.0\.1:[0-9]+/\?token=[0-9a-f]{32})"));
    for (const std::string& token :
         {std::string(), other.client.token, game.client.token.substr(1), game.client.token + "0"}) {
        Client stranger = game.client;
        stranger.token = token;
        for (const char* target : {"/", "/api/events", "/api/frame", "/api/chart?id=0", "/nothing"})
            EXPECT_EQ(game.exchange(stranger.request("GET", target)).status, 403) << target;
        EXPECT_EQ(game.exchange(stranger.command(R"({"do": "pause"})")).status, 403);
    }
    EXPECT_EQ(game.run(1), 1);
    const Answer page = game.exchange(game.client.request("GET", "/"));
    EXPECT_THAT(page.body, HasSubstr("<head>"));
    EXPECT_THAT(page.head, HasSubstr("default-src 'none'"));
}

TEST(InspectorSafety, HostAndOriginMustBeThisMachine) {
    Game game;
    const auto status_with = [&](const std::string& headers) {
        return game.exchange("GET /api/frame?token=" + game.client.token + " HTTP/1.1\r\n" + headers + "\r\n")
            .status;
    };
    EXPECT_EQ(status_with("Host: localhost:9000\r\nOrigin: http://localhost:9000\r\n"), 200);
    for (const char* headers : {
             "",
             "Host: elsewhere.test\r\n",
             "Host: localhost.elsewhere.test:80\r\n",
             "Host: 127.0.0.1:80@elsewhere.test\r\n",
             "Host: localhost\r\nHost: elsewhere.test\r\n",
             "Host: localhost:9000\r\nOrigin: http://elsewhere.test\r\n",
             "Host: localhost:9000\r\nOrigin: http://localhost:9001\r\n",
             "Host: localhost:9000\r\nOrigin: null\r\n",
         })
        EXPECT_EQ(status_with(headers), 403) << headers;
}

TEST(InspectorSafety, ABusyPortIsExplained) {
    Game game;
    World world;
    const auto second = Inspector::attach(world, {.port = game.client.port});
    ASSERT_FALSE(second);
    EXPECT_THAT(second.error().message(),
                HasSubstr("port " + std::to_string(game.client.port) + " is in use"));
    game.inspector.reset();
    EXPECT_TRUE(Inspector::attach(world, {.port = game.client.port}));
}

TEST(InspectorSafety, MalformedRequestsAreRefused) {
    Game game;
    const Client& client = game.client;
    for (const std::string& request : {
             std::string("\0\xFF\r\n\r\n", 6),
             client.request("PUT", "/api/command"),
             client.request("POST", "/api/command", "Content-Type: text/plain\r\nContent-Length: 2\r\n") +
                 "{}",
             client.command(""),
             client.command("[]"),
             client.command("{\"do\": \"\xFF\"}"),
             client.command(std::string(30'000, '[') + std::string(30'000, ']')),
             client.request("GET", "/api/frame?tick=-1"),
             client.request("GET", "/api/frame?tick=18446744073709551615"),
             client.request("GET", "/api/frame?agent=%FF"),
             client.request("GET", "/api/frame?view=1,2,3"),
             client.request("GET", "/api/history"),
             client.request("GET", "/api/../../etc/passwd"),
         })
        EXPECT_GE(game.exchange(request).status, 400) << request.substr(0, 200);
    for (const std::string& request : {
             client.request("GET", "/api/frame", "Range: bytes=900000-900001,5-6\r\n"),
             client.request("GET", "/api/frame?view=nan,inf,-1e300,0&agent=4000000000.4000000000"),
             client.request("GET", "/api/history?from=9&to=1&agent=0.1"),
         }) {
        EXPECT_EQ(game.exchange(request).status, 200) << request;
        EXPECT_EQ(game.run(1), 1);
    }
}

TEST(InspectorSafety, ARequestWithoutEndIsCutOff) {
    Game game;
    const std::string body = "Content-Type: application/json\r\nTransfer-Encoding: chunked\r\n";
    for (const auto& [start, piece] : std::vector<std::pair<std::string, std::string>>{
             {"GET /", std::string(1000, 'a')},
             {"GET / HTTP/1.1\r\n", "Header: " + std::string(1000, 'a') + "\r\n"},
             {game.client.request("POST", "/api/command", body), "3e8\r\n" + std::string(1000, ' ') + "\r\n"},
         }) {
        const Socket socket(game.client.port);
        socket.write(start);
        while (socket.write(piece)) {
        }
    }
    EXPECT_EQ(game.get("frame")["tick"], 0);
}

TEST(InspectorSafety, ClientsThatHangOrVanishHoldNothingUp) {
    struct sigaction broken_pipe {};
    Game game;
    sigaction(SIGPIPE, nullptr, &broken_pipe);
    EXPECT_EQ(broken_pipe.sa_handler, SIG_DFL);
    for (int i = 0; i < 20; ++i)
        Socket(game.client.port).write(game.client.request("GET", i % 2 == 0 ? "/" : "/api/frame"));
    EXPECT_EQ(game.get("frame")["tick"], 0);
    std::list<Socket> hanging;
    for (int i = 0; i < 60; ++i)
        hanging.emplace_back(game.client.port)
            .write(i % 2 == 0 ? "GET / HT" : game.client.request("GET", "/"));
    EXPECT_EQ(game.run(50), 50);
    game.inspector.reset();
    EXPECT_EQ(game.client.exchange(game.client.request("GET", "/")).status, 0);
}

TEST(InspectorSafety, TooManyPagesAreTurnedAwayAndTheRestAreServed) {
    Game game;
    std::list<Socket> pages;
    for (int i = 1; i < 5; ++i) {
        pages.emplace_back(game.client.port).write(game.client.request("GET", "/api/events"));
        EXPECT_THAT(pages.back().read("\n\n"), HasSubstr("data: "));
    }
    EXPECT_THAT(game.get("events").value("error", ""), HasSubstr("at most 5 pages"));
    EXPECT_EQ(game.get("frame")["tick"], 0);
}

TEST(InspectorSafety, AGameThatDoesNotPollIsReportedAndItsCommandDropped) {
    Game game;
    EXPECT_EQ(game.client.exchange(game.client.command(R"({"do": "pause"})")).status, 503);
    EXPECT_EQ(game.run(2), 2);
}

TEST(InspectorSafety, AGameGoesOnOnceThePageThatPausedItIsClosed) {
    Game game;
    game.order({{"do", "break"}, {"behavior", "walker"}, {"state", "rest"}});
    game.order({{"do", "pause"}});
    EXPECT_EQ(game.run(1), 0);
    game.page.reset();
    while (game.run(1) == 0) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    EXPECT_EQ(game.run(200), 200);
}

}  // namespace
}  // namespace formic::testing
