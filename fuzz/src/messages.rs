//! What strangers and models write.

use crate::private::export::{linkedin, whatsapp};
use crate::private::{answer, entries};
use reader::{Author, Medium, Message};
use serde_json::Value;

/// Nothing is lost but separators and space, and an entry is never split again.
pub fn entries(text: &str) {
    let kept = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '-', "");
    assert_eq!(kept(&entries::split(text).collect::<String>()), kept(text));
    for entry in entries::split(text) {
        assert!(entries::split(entry).eq([entry]));
        assert!(entry.contains(&entries::sender(entry).1));
    }
}

/// A chat's messages are pieces of its text.
pub fn export(text: &str) {
    _ = (whatsapp::is_export("chat.txt", text), linkedin::is_export(text), linkedin::read(text, None));
    if let Ok(export) = whatsapp::read(text, &["WhatsApp Chat with Jo.txt"], None) {
        for message in export.conversations.iter().flat_map(|conversation| &conversation.messages) {
            assert!(!message.author.is_empty() && text.contains(&message.text));
            whatsapp::media_names(&message.text).count();
        }
    }
}

pub fn mail(bytes: &[u8]) {
    if let Ok(mail) = mail::parse(bytes) {
        mail::mask_sign_ins(&mail.subject, &mail.words);
    }
}

/// A stranger gets no post, and noise no reply.
pub fn reading(text: &str) {
    let (day, (subject, text)) = ("2028-02-29".parse().unwrap(), text.split_once('\n').unwrap_or(("", text)));
    let stranger = Author::Outsider { name: "Jo", address: "jo@a.test", medium: Medium::Mail };
    for author in [Author::Owner, stranger] {
        let message =
            Message { author, subject, text, written: day, today: day, date_order: None, automated: false };
        let reading = reader::read(&message);
        assert!(author == Author::Owner || reading.post.is_none());
        assert!(reading.noise.is_none() || reading.reply.is_none());
    }
    let found = reader::mentions(text, day, None);
    assert!(found.amounts.iter().all(|amount| text.contains(amount)));
}

/// An answer is the same bare, fenced or after thoughts, whatever its strings hold.
pub fn answer(text: &str) {
    _ = answer::read::<Value>(text);
    let object = serde_json::json!({"reply": text});
    for (before, after) in
        [("", ""), ("```json\n", "\n```"), ("<thinking>{}</thinking>", ""), ("Here it is: ", "")]
    {
        assert_eq!(answer::read::<Value>(&format!("{before}{object}{after}")).as_ref(), Ok(&object));
    }
}
