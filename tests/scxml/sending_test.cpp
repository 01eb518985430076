#include <string>

#include <gtest/gtest.h>

#include "scxml/charts.hpp"

namespace formic::testing {
namespace {

TEST(ScxmlSending, CancelsByIdAndNotByEvent) {
    run(on_entry(R"(<send event="kept" delay="5ms"/><cancel sendid="kept"/>
                    <send event="lost" id="x" delay=".005s"/><cancel sendid="x"/>
                    <send event="computed" delayexpr="n + 'ms'"/>)",
                 "<data id='n' expr='7'/>", log_events),
        [](Session& session) {
            session.wait(6);
            EXPECT_EQ(session.log(), "kept");
            session.wait(1);
            EXPECT_EQ(session.log(), "kept|computed");
        });
}

TEST(ScxmlSending, EachSendingGetsItsOwnId) {
    run(on_entry("", "<data id='id'/><data id='n' expr='0'/>", R"(
            <transition event="go">
              <assign location="n" expr="n + 1"/><send event="ring" namelist="n" delay="5ms" idlocation="id"/>
            </transition>
            <transition event="undo"><cancel sendidexpr="id"/></transition>
            <transition event="ring"><log expr="_event.data.n"/></transition>)"),
        [](Session& session) {
            for (const char* event : {"go", "go", "undo", "go"}) session.send(event);
            session.wait(10);
            EXPECT_EQ(session.log(), "1|3");
        });
}

TEST(ScxmlSending, AnIdWithdrawsOneOfManyMessages) {
    run(on_entry(
            R"(<send event="ring" id="fixed" delay="5ms"><param name="n" expr="1000"/></send>)",
            R"(<data id="id" expr="''"/><data id="third"/><data id="n" expr="0"/><data id="sum" expr="0"/>)",
            R"(
            <transition cond="n &lt; 300">
              <assign location="n" expr="n + 1"/><send event="ring" namelist="n" delay="5ms" idlocation="id"/>
              <if cond="n == 3"><assign location="third" expr="id"/></if>
            </transition>
            <transition event="undo"><cancel sendidexpr="id"/><log expr="id"/><log expr="id == third"/></transition>
            <transition event="drop"><cancel sendidexpr="_event.data.which"/></transition>
            <transition event="ring">
              <assign location="sum" expr="sum + _event.data.n"/><cancel sendidexpr="third"/>
            </transition>)"),
        [](Session& session) {
            session.send("undo");
            session.send("drop", {{"which", Symbol("fixed")}});
            session.wait(10);
            EXPECT_EQ(session.get("sum"), Value(299.0 * 300 / 2 - 3));
            EXPECT_EQ(session.log(), "<id>|false");
        });
}

TEST(ScxmlSending, IdsRestOnLabelsWithKeys) {
    const auto load = [](const std::string& code) {
        return load_text(
            {"keys.yaml",
             "behavior: keys\nevents: {a: {n: int}}\non: {a: {do: log event.n}}\nenter: " + code});
    };
    const auto program = load(
        "send a(n = 0) after 0s as k(0); send a(n = 1) after 0s as k(1); send a(n = 2) after 0s as k; "
        "send a(n = 3) after 0s as k('x'); send a(n = 4) after 0s as j(0); cancel k(0); cancel k('x')");
    ASSERT_TRUE(program) << program.error().message();
    EXPECT_EQ(Session(*program).log(), "1|2|4");
    EXPECT_THAT(load("send a after 1s as k(0.5)").error().message(),
                ::testing::HasSubstr("an int or a symbol"));
    EXPECT_THAT(load("send a after 1s; cancel a(1)").error().message(),
                ::testing::HasSubstr("'a' with a key"));
}

// The millisecond in which the event arrives.
void expect_arrival(const std::string& send, const std::string& data, int when,
                    std::initializer_list<NamedValue> values = {}) {
    SCOPED_TRACE(send + data);
    run(
        on_entry(send, data, log_events),
        [&](Session& session) {
            session.wait(when - 1);
            EXPECT_EQ(session.log(), "");
            session.wait(1);
            EXPECT_EQ(session.log(), "e");
        },
        values);
}

TEST(ScxmlSending, TheHostGivesADelayInSeconds) {
    const std::string send = R"(<send event="e" delayexpr="wait"/>)";
    expect_arrival(send, R"(<data id="wait" expr="'20ms'"/>)", 20);
    for (const std::string data : {R"(<data id="wait" expr="'2s'"/>)", R"(<data id="wait">2s</data>)",
                                   R"(<data id="wait" expr="''"/>)", R"(<data id="wait"/>)"}) {
        expect_arrival(send, data, 7, {{"wait", 0.007}});
    }
    const std::string copied = R"(<data id="slow" expr="'1m'"/><data id="wait" expr="slow ? slow : '3ms'"/>)";
    expect_arrival(send, copied, 9, {{"slow", 0.009}});
    expect_arrival(send, copied, 3, {{"slow", -1}});
    expect_arrival(R"(<if cond="wait == '5ms'">)" + send + "</if>", R"(<data id="wait" expr="'1s'"/>)", 5,
                   {{"wait", 0.005}});
    expect_arrival(R"(<assign location="wait" expr="n + 'ms'"/>)" + send,
                   R"(<data id="wait" expr="'1s'"/><data id="n" expr="4"/>)", 4);
}

TEST(ScxmlSending, AnEventCanCarryADelay) {
    run(on_entry(
            R"(<send event="in"><param name="wait" expr="'4ms'"/></send>)", "",
            R"(<transition event="in"><send event="e" delayexpr="_event.data.wait || '2ms'"/></transition>
                    <transition event="e"><log label="e"/></transition>)"),
        [](Session& session) {
            session.send("in");
            session.send("in", {{"wait", 0.006}});
            for (const char* log : {"e", "e|e", "e|e|e"}) {
                session.wait(2);
                EXPECT_EQ(session.log(), log);
            }
        });
}

TEST(ScxmlSending, ADelayThatIsAlsoTextStaysAString) {
    const std::string send = R"(<send event="e" delayexpr="wait"/>)";
    expect_arrival(R"(<assign location="wait" expr="'3ms'"/>)" + send, R"(<data id="wait" expr="'never'"/>)",
                   3);
    expect_arrival(R"(<if cond="wait != '.005s'">)" + send + "</if>", R"(<data id="wait" expr="'5ms'"/>)", 5);
}

TEST(ScxmlSending, ADelayThatIsNoTimeIsAnError) {
    for (const std::string delay : {"n + 'ms'", "1 / 0 + 's'", "wait", "undefined"}) {
        const std::string send = "<send event='e' delayexpr=\"" + delay + "\"/><log label='no'/>";
        const std::string data = "<data id='n'/><data id='wait'/>";
        expect_log(on_entry(send, data, log_events + "<transition event='error'/>"), "error.execution");
        expect_log(on_entry(send, data), "error.execution in <send>: its delay is no time");
    }
}

TEST(ScxmlSending, TheHostCanChooseTheEventTheTargetAndTheId) {
    const std::string text = on_entry(
        R"(<send event="a" id="one" delay="0s"/><send event="b" id="two" delay="0s"/><cancel sendidexpr="which"/>
           <send eventexpr="what" targetexpr="whom"><param name="n" expr="5"/></send>)",
        R"(<data id="what" expr="'a'"/><data id="whom" expr="''"/><data id="which" expr="'one'"/>)",
        R"(<transition event="a b c"><log expr="_event.name + (_event.data.n || 0) + ''"/></transition>)");
    expect_log(text, "b 0|a 5");
    expect_log(text, "c 5|a 0",
               {{"what", Symbol("c")}, {"whom", Symbol("#_internal")}, {"which", Symbol("two")}});
    expect_log(text, "error.execution in <send>: its event is unknown|b 0", {{"what", Symbol("d")}});
}

const std::string signals = R"(
    <state id="s">
      <onentry>
        <send event="show"><param name="n" expr="1"/></send><send event="own.part"/><raise event="raised"/>
        <send event="show" delay="2ms"><param name="n" expr="2"/></send>
        <send event="own" delay="3ms"/>
        <send event="show" delay="1ms" id="late"><param name="n" expr="3"/></send><cancel sendid="late"/>
      </onentry>
      <transition event="*"><log expr="_event.name"/></transition>
      <transition event="own"/>
    </state>)";

TEST(ScxmlSending, TheHostGetsTheEventsThatNoTransitionNames) {
    run(chart(signals), [](Session& session) {
        session.wait(1);
        EXPECT_EQ(session.emitted(), "show 1");
        session.wait(2);
        EXPECT_EQ(session.emitted(), "show 1|show 2");
        EXPECT_EQ(session.log(), "raised|show|own.part|show|own");
    });
}

TEST(ScxmlSending, TheHostGetsAllEventsOfAQtChart) {
    run(chart(signals, "xmlns:qt='http://www.qt.io/2015/02/scxml-ext'"), [](Session& session) {
        session.wait(3);
        EXPECT_EQ(session.emitted(), "show 1|own.part|show 2|own");
        EXPECT_EQ(session.log(), "raised|show|own.part|show|own");
    });
}

TEST(ScxmlSending, TheHostGetsTheDataOfTheLastState) {
    run(chart("<final id='won'><donedata><param name='score' expr='7'/></donedata></final>"),
        [](Session& session) { EXPECT_EQ(session.emitted(), "done.state.won 7"); });
}

TEST(ScxmlSending, TheFrameRateChangesNothing) {
    const auto program = load_text({"test.scxml", chart(R"(
        <datamodel><data id="beats" expr="0"/><data id="trail" expr="0"/><data id="id"/></datamodel>
        <parallel id="p">
          <state id="heart">
            <onentry><send event="beat" delay="20ms"/></onentry>
            <transition event="beat">
              <assign location="beats" expr="beats + 1"/><send event="beat" delay="20ms"/>
              <cancel sendidexpr="id"/><send event="stopped" delay="21ms" idlocation="id"/>
            </transition>
          </state>
          <state id="race">
            <onentry><send event="late" delay="45ms"/><send event="a" delay="41ms"/></onentry>
            <transition event="a"><send event="b"/></transition>
            <transition event="b"><send event="c" delay="3ms"/></transition>
            <transition event="c"><assign location="trail" expr="trail * 10 + beats"/></transition>
            <transition event="late"><assign location="trail" expr="trail * 10 + 7"/></transition>
            <transition event="stopped"><assign location="trail" expr="-1"/></transition>
          </state>
        </parallel>)")});
    ASSERT_TRUE(program) << program.error().message();
    for (const int ticks : {1, 100, 300, 600, 1440}) {
        Session session(*program);
        for (int i = 0; i < ticks; ++i) session.tick(10.0 / ticks);
        EXPECT_EQ(session.get("beats"), Value(500.0)) << ticks << session.log();
        EXPECT_EQ(session.get("trail"), Value(27.0)) << ticks;
    }
}

TEST(ScxmlSending, ASignalIsForTheHostAlone) {
    run(on_entry(R"(<send type="qt:signal" event="a"/><send type="qt:signal" event="b" delay="1ms"/>)", "",
                 R"x(<transition cond="_event.name != 'x'" target="t"/>)x" + log_events +
                     "<state/><state id='t'/>"),
        [](Session& session) {
            session.wait(1);
            EXPECT_EQ(session.emitted(), "a|b");
            EXPECT_EQ(session.log(), "");
            EXPECT_FALSE(session.is_in("t"));
        });
}

}  // namespace
}  // namespace formic::testing
