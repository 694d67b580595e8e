//! Reading calendars, offering times and making events.

use serde_json::{Value, json};
use testbed::Office;
use testbed::calendars::{google, ics, thursday};
use testbed::model::Model;
use testbed::samples::mail;

const SECRET_EVENT: &str = "Divorce lawyer";

fn office_in(zone: &str) -> Office {
    let office = Office::new();
    office.edit("Company_Handbook.md", "time_zone:", &format!("time_zone: {zone}"));
    office
}

/// In Karachi, and busy on [`thursday`] from 09:00 to 11:00.
fn busy_office() -> Office {
    let (office, day) = (office_in("Asia/Karachi"), thursday().format("%Y%m%d"));
    office.write(
        "Calendars/own.ics",
        ics(&[&format!("SUMMARY:{SECRET_EVENT}|DTSTART:{day}T090000|DURATION:PT2H")]),
    );
    office
}

fn starts(office: &Office, period: &str) -> Vec<String> {
    let events = office.ok(&format!("employee agenda --json {period}")).json();
    events.iter().map(|event| event["start"].as_str().unwrap().to_string()).collect()
}

/// Returns the reply.
fn ask(office: &Office, id: &str, words: &str) -> String {
    office.take(&format!("{id}.eml"), mail(id, &[], words));
    office.body(&office.only(&format!("Pending_Approval/email_draft_{id}_")))
}

fn at(clock: &str) -> String {
    format!("{} at {clock}", thursday().format("%A %-d %B"))
}

fn event_draft() -> String {
    let start = format!("start: {} 15:00", thursday());
    format!(
        "---\naction: create_event\ntitle: Tea, cake; more\n{start}\nguests: ada@example.test\n---\nBring samples.\n"
    )
}

#[test]
fn a_series_keeps_its_wall_clock_and_its_exceptions() {
    let office = office_in("UTC");
    let series = "UID:a|DTSTART;TZID=W. Europe Standard Time:20270315T090000|DURATION:PT1H|\
                  RRULE:FREQ=WEEKLY;UNTIL=20270419T070000Z|EXDATE:20270322T080000Z";
    let moved = "UID:a|SEQUENCE:3|RECURRENCE-ID:20270405T070000Z|DTSTART:20270406T120000Z";
    let cancelled = "UID:a|RECURRENCE-ID:20270412T070000Z|DTSTART:20270412T070000Z|STATUS:CANCELLED";
    office.write("Calendars/a.ics", ics(&[series, moved, cancelled]));
    let expected =
        ["03-15T08", "03-29T07", "04-06T12", "04-19T07"].map(|time| format!("2027-{time}:00:00+00:00"));
    assert_eq!(starts(&office, "--from 2027-01-01 --to 2027-12-31"), expected);
}

#[test]
fn a_change_from_one_instance_onwards_moves_the_rest() {
    let office = office_in("UTC");
    let series = "UID:a|DTSTART:20270301T090000Z|RRULE:FREQ=DAILY;COUNT=3|RDATE:20270228T080000Z";
    let onwards = "UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20270302T090000Z|DTSTART:20270302T110000Z";
    office.write("Calendars/a.ics", ics(&[series, onwards]).replace("\r\n", " \n"));
    let expected =
        ["02-28T08", "03-01T09", "03-02T11", "03-03T11"].map(|time| format!("2027-{time}:00:00+00:00"));
    assert_eq!(starts(&office, "--from 2027-02-01 --days 60"), expected);
}

#[test]
fn an_owner_in_karachi_sees_foreign_custom_floating_and_all_day_events() {
    let office = office_in("Asia/Karachi");
    let zone = "BEGIN:VTIMEZONE|TZID:Ours|BEGIN:STANDARD|DTSTART:16010101T020000|TZOFFSETFROM:-0400|TZOFFSETTO:-0500|\
                RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11|END:STANDARD|BEGIN:DAYLIGHT|DTSTART:16010101T020000|\
                TZOFFSETFROM:-0500|TZOFFSETTO:-0400|RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3|END:DAYLIGHT|END:VTIMEZONE|BEGIN:VEVENT";
    let events = ics(&[
        "DTSTART;TZID=Ours:20270313T200000|RRULE:FREQ=DAILY;COUNT=2",
        "DTSTART;VALUE=DATE:20270316",
        "DTSTART:20270317T090000",
    ]);
    office.write("Calendars/a.ics", events.replacen("BEGIN:VEVENT", &zone.replace('|', "\r\n"), 1));
    let expected =
        ["2027-03-14T06:00:00+05:00", "2027-03-15T05:00:00+05:00", "2027-03-16", "2027-03-17T09:00:00+05:00"];
    assert_eq!(starts(&office, "--from 2027-03-14"), expected);
    office.run("employee agenda --from banana").exits(2).says("banana");
}

#[test]
fn what_cannot_be_read_is_named_and_never_free() {
    let office = busy_office();
    for (calendar, why) in [
        (ics(&["DTSTART:20200101T000000Z|RRULE:FREQ=SECONDLY"]), "more than 50000"),
        (ics(&["DTSTART;TZID=Atlantis:20270101T000000"]), "Atlantis"),
        (ics(&["DTSTART:banana"]), "DTSTART"),
        (ics(&["DTSTART:20270101"]).replace("END:VCALENDAR", ""), "cut short"),
    ] {
        office.write("Calendars/bad.ics", calendar);
        office.run("employee agenda --days 30").exits(1).says("bad.ics").says(why).says(SECRET_EVENT);
    }
    assert!(ask(&office, "a", &format!("Could we meet on {} at 3pm?", thursday())).contains("[?"));
    assert!(office.read("Pending_Approval/a.md").contains("no time is known to be free"));
    assert!(office.list("Pending_Approval/calendar_").is_empty());
}

#[test]
fn slots_are_free_within_working_hours_and_need_a_calendar() {
    let request = format!("Can we meet on {}?", thursday());
    assert!(ask(&Office::new(), "a", &request).contains("[?"));
    let office = busy_office();
    office.edit("Company_Handbook.md", "working_hours:", "working_hours: 10am to 1pm");
    let reply = ask(&office, "a", &request);
    assert!(
        reply.contains(&format!("free on {}, or {} (Karachi time)", at("11:00"), at("12:00"))),
        "{reply}"
    );
    assert!(!reply.contains("[?"), "{reply}");
    office.edit("Company_Handbook.md", "1pm", "banana");
    office.run("employee agenda").exits(2).says("working_hours");
}

#[test]
fn a_free_time_is_accepted_in_the_senders_zone_and_promised_once() {
    let office = busy_office();
    let request = format!("Could we meet on {} at 10am UTC for 30 minutes?", thursday());
    assert!(ask(&office, "a", &request).contains(&format!("{} (Karachi time) works", at("15:00"))));
    assert!(ask(&office, "b", &request).contains("I cannot make"));
    let event = office.properties(&office.only("Pending_Approval/calendar_draft_"));
    assert_eq!(
        (&event["end"], &event["guests"]),
        (&json!(format!("{}T15:30:00", thursday())), &json!(["ada@example.test"]))
    );
}

#[test]
fn no_event_is_drafted_for_a_time_that_is_not_definite_or_not_a_working_one() {
    let office = busy_office();
    let times = [
        "after 2pm",
        "at 2pm or 3pm",
        "2-4pm",
        "at 2pm my time",
        "at 2pm IST",
        "at 9am New York time",
        "at 8pm",
    ];
    for (id, time) in times.iter().enumerate() {
        let reply = ask(&office, &format!("m{id}"), &format!("Could we meet on {} {time}?", thursday()));
        assert!(
            reply.contains("I am free on") && office.list("Pending_Approval/calendar_").is_empty(),
            "{time}: {reply}"
        );
    }
}

#[test]
fn words_that_change_a_time_are_read_or_left_to_the_owner() {
    let (office, day) = (busy_office(), thursday());
    for (id, words) in [
        format!("Could we meet a week from {day} at 3pm?"),
        format!("Could we meet on {day} at quarter to 3pm?"),
        format!("Could we meet on {day} at 12 Baker Street?"),
        format!("Could we meet on {day} at 3pm? Actually forget it, I found someone else."),
        format!("I am in New York (EST). Could we meet on {day} at 3pm?"),
        format!("Could we meet on {day} at 11 in the evening?"),
        "Could we meet any day except Tuesday?".into(),
    ]
    .iter()
    .enumerate()
    {
        let reply = ask(&office, &format!("m{id}"), words);
        assert!(!reply.contains("works for me") && !reply.contains("free on Tuesday"), "{words}: {reply}");
    }
    assert!(office.list("Pending_Approval/calendar_").is_empty());
    ask(
        &office,
        "long",
        &format!("I am 10 minutes away, so could we meet on {day} at 3pm for an hour and a half?"),
    );
    assert_eq!(
        office.properties(&office.only("Pending_Approval/calendar_"))["end"],
        format!("{day}T16:30:00")
    );
    office.take("a.md", format!("Put the dentist in my calendar {day} at 7 in the evening"));
    assert_eq!(
        office.properties(&office.only("Pending_Approval/calendar_draft_a_"))["start"],
        format!("{day}T19:00:00")
    );
    office.take("b.md", "Put stocktake in my calendar every Monday at 10am");
    assert!(office.read("Pending_Approval/b.md").contains("may change the time"));
    office.write("Calendars/Takeout/bad.ics", ics(&["DTSTART:banana"]));
    office.run("employee agenda").exits(1).says("Takeout/bad.ics");
}

#[test]
fn a_model_gets_free_slots_and_never_the_event_that_clashes() {
    let mut office = busy_office();
    let next_day = thursday().succ_opt().unwrap().format("%-d %B");
    let model =
        Model::answering(&mut office, json!({"reply": format!("How about {next_day} at 09:00, or 18:45?")}));
    office.edit("Company_Handbook.md", "working_hours:", "working_hours: 09:00-11:00");
    ask(&office, "a", &format!("Could we meet on {} at 10am?", thursday()));
    let (prompt, draft) = (model.last_prompt(), office.read(&office.only("Pending_Approval/email_draft_")));
    assert!(prompt.contains(&format!("{next_day} at 09:00")) && !prompt.contains(SECRET_EVENT), "{prompt}");
    assert!(office.read("Pending_Approval/a.md").contains("clashes"));
    assert!(
        draft.contains("The time 18:45") && !draft.contains("The date") && !draft.contains(SECRET_EVENT),
        "{draft}"
    );
}

#[test]
fn the_owners_note_drafts_an_event_and_no_post() {
    let (office, day) = (busy_office(), thursday());
    office.take("a.md", format!("Put the dentist in my calendar {} 10am", day.format("%A %-d %B")));
    office.take("b.md", format!("Please add stocktake on {day} to my diary"));
    office.take("c.md", "Put lunch in my calendar 31 February 1pm");
    let event = |name| office.properties(&office.only(&format!("Pending_Approval/calendar_draft_{name}_")));
    assert_eq!([&event("a")["title"], &event("a")["start"]], ["The dentist", &format!("{day}T10:00:00")]);
    assert!(event("a")["warnings"].to_string().contains("may clash"));
    assert_eq!([&event("b")["title"], &event("b")["start"]], ["Stocktake", &day.to_string()]);
    assert!(office.read("Pending_Approval/c.md").contains("31 February is unclear"));
    assert!(office.list("Pending_Approval/linkedin_").is_empty());
}

#[test]
fn the_local_store_gets_one_event_whenever_the_sender_dies() {
    let start = office_in("Asia/Karachi");
    start.approve("tea.md", &event_draft());
    let before = start.tree();
    start.ok("post-approved --dry-run");
    assert_eq!(start.tree(), before);
    for point in 1.. {
        let office = start.copy("laptop");
        let died = office.run(&format!("env EMPLOYEE_CRASH_AT={point} post-approved")).code == 137;
        office.ok("post-approved");
        let stored: Vec<Value> = serde_json::from_str(&office.read("Logs/calendar_events.json")).unwrap();
        assert_eq!((stored.len(), &stored[0]["title"]), (1, &json!("Tea, cake; more")));
        assert!(office.read(&office.only("Calendars/event_")).contains("SUMMARY:Tea\\, cake\\; more\r\n"));
        assert_eq!(starts(&office, "--days 30"), [format!("{}T15:00:00+05:00", thursday())]);
        assert!(office.read(&office.only("Done/tea")).contains("not invited"));
        if !died {
            return assert!(point > 3);
        }
    }
}

#[test]
fn a_lost_answer_from_google_makes_one_event_and_one_invitation() {
    let mut office = office_in("Asia/Karachi");
    let google = google(&mut office);
    google.get().hangs_up = true;
    office.approve("tea.md", &event_draft());
    office.run("post-approved").exits(75).says("[RETRY]");
    office.ok("post-approved").says("already had this event");
    let state = google.get();
    assert_eq!((state.events.len(), &state.invited), (1, &vec![json!("ada@example.test")]));
    assert_eq!(state.events[0]["start"]["dateTime"], format!("{}T10:00:00Z", thursday()));
}

#[test]
fn the_mirror_changes_only_with_the_calendar_and_is_not_trusted_when_stale() {
    let (mut office, day) = (office_in("Asia/Karachi"), thursday());
    let google = google(&mut office);
    let time = json!({"dateTime": format!("{day}T08:00:00-05:00")});
    google.get().events = vec![
        json!({"summary": "Fair", "start": {"date": day}, "end": {"date": day.succ_opt()}}),
        json!({"summary": "Call", "description": "canary-passcode", "start": time, "end": time}),
    ];
    office.run("employee agenda").exits(75).says("watcher-calendar");
    office.ok("watcher-calendar --check").says("[OK] Google Calendar");
    office.ok("watcher-calendar --dry-run");
    assert!(!office.has("Calendars/remote_mirror.ics"));
    office.ok("watcher-calendar").says("2 events");
    let before = office.tree();
    office.ok("watcher-calendar");
    assert_eq!(office.tree(), before);
    assert!(!before.values().any(|bytes| String::from_utf8_lossy(bytes).contains("canary")));
    assert_eq!(starts(&office, "--days 30"), [day.to_string(), format!("{day}T18:00:00+05:00")]);
    office.run("env EMPLOYEE_CLOCK_AHEAD=3600 employee agenda").exits(75).says("30 minutes");
    google.get().is_down = true;
    office.run("watcher-calendar").exits(75);
    assert!(ask(&office, "a", "Can we meet next week?").contains("[?"));
}

#[test]
fn an_event_warns_of_a_rejected_reply_and_comes_back_once_if_its_time_is_taken() {
    let office = busy_office();
    ask(&office, "a", &format!("Could we meet on {} at 3pm?", thursday()));
    office.ok("approve --reject email_draft_a");
    office.ok("approve").says("You rejected the reply");
    office.ok("approve calendar_draft_a");
    office.run("post-approved").exits(1).says("You rejected the reply");
    office.ok("approve calendar_draft_a");
    let lunch =
        format!("SUMMARY:{SECRET_EVENT}|DTSTART:{}T143000|DURATION:PT1H", thursday().format("%Y%m%d"));
    office.write("Calendars/new.ics", ics(&[&lunch]));
    office.run("post-approved").exits(1).says("may clash");
    assert!(office.list("Calendars/event_").is_empty());
    office.edit(&office.only("Pending_Approval/calendar_"), "T15:00", "T15:15");
    office.ok("approve calendar_draft_a");
    office.write("Calendars/new.ics", ics(&["DTSTART:banana"]));
    office.run("post-approved").exits(1).says("15:15:00, may clash");
    office.shell("approve calendar_draft_a; post-approved");
    assert_eq!(office.list("Calendars/event_").len(), 1);
}

#[test]
fn the_orchestrator_keeps_the_mirror() {
    let mut office = office_in("UTC");
    let (day, google) = (thursday(), google(&mut office));
    google.get().events =
        vec![json!({"summary": "Fair", "start": {"date": day}, "end": {"date": day.succ_opt()}})];
    let _orchestrator = office.serve("orchestrator");
    testbed::wait_until("the agenda has the event", || {
        office.run("employee agenda --days 30").out.contains("Fair")
    });
}
