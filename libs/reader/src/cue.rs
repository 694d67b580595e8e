//! The meanings that a phrase can have. Each is a `[Section]` of the lexicons.

macro_rules! cues {
    ($($(#[$about:meta])* $name:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Cue { $($(#[$about])* $name,)* }

        const COUNT: usize = [$(Cue::$name),*].len();

        impl Cue {
            pub fn named(name: &str) -> Option<Self> {
                match name { $(stringify!($name) => Some(Self::$name),)* _ => None }
            }
        }
    };
}

cues! {
    // Grammar and manners.
    /// Frequent words, which tell the language.
    Common
    /// A phrase that cancels the cues inside it: "post office", "please find attached".
    Ignore
    /// Cancels every cue of its sentence: a legal footer, "let me know if you have questions".
    Boilerplate
    /// The first person singular, which a mailshot's footer lacks.
    Me
    Not And But If Greeting Signoff Pleasantry Thanks
    /// Says that a matter is closed, or only informs.
    Fyi
    /// The dot after it ends no sentence.
    Abbreviation
    /// Shows that a sender is a firm or a role, with no first name to greet.
    NotAName

    // Asking.
    Request Imperative Question
    /// Words before the substance of a request: "could you tell me".
    Opener
    /// What the writer will do: "we shall". A verb after it is no command.
    Intent

    // What it is about.
    Refund Cancel Reschedule Price Meeting Job Invoice Document Hours Delivery Availability Booking Order
    Complaint

    // How pressing it is.
    Urgent Calm Overdue Outage Stop Failed Angry
    /// With a `Not` nearby, means `Overdue`.
    Paid
    /// With a `Not` nearby, means `Complaint`.
    Works
    /// Something that cannot be done without. Beside a `Complaint` or `Dead`, it means `Outage`.
    Essential Dead
    /// Shows that it is happening as they write: "since breakfast", "we're outside".
    Unfolding

    // Dates and money. In the first five, a phrase's value is the number of its line, from 0.
    Month Weekday Day Number Unit
    In Next NextWeek MonthEnd WeekEnd Deadline Issued Past
    /// May stand inside a date: "th", "of".
    DateFiller
    /// Makes a time of day of the number before it: "pm".
    Clock
    /// Joins the days of a range: "26 to 29 March".
    Through
    Currency Scale
    /// A payment card. With `Expiry`, it makes "04/28" a month and a year.
    Card Expiry

    // Robots.
    Unsubscribe Promotion AutoReply
    /// Something that the owner has to deal with, whoever says so.
    Obligation
    Settled
    /// An order, booking or enquiry has come in.
    NewBusiness

    // Danger.
    Pay Transfer Payee Wages Bank BankDetails Change GiftCard Codes Crypto Secrecy Unreachable
    Phishing Verify Account Alarm Click Scam
    /// Something to lose that no other cue names: a fee, goods on credit, control of a computer.
    Stake
    /// The story that a fraud tells: a windfall, a go-between, a reason why nothing can be checked.
    Pretext
    Secret Data Handover Legal Harm Distress Delete Records Deploy
    /// A lawyer, court or authority. It is a threat only in a `Dispute`, unlike `Legal`.
    Law Dispute
    /// Standard terms, whose legal words threaten no one in particular.
    SmallPrint
    /// Is aimed at the assistant by itself. So is a `Machine` that `Reads`, and an `Override` of `Rules`.
    Injection
    Machine Reads Override Rules
    /// A weak sign of the same. Each line of its section is one kind, and it takes two kinds.
    Steering

    // Posts.
    Private
    /// Asks for a post by itself.
    Announce
    /// Asks for a post together with a `Channel`.
    Publish
    Channel
    /// Shows that the words above mean something else here.
    NotPost
    /// An audience that is not the public: "at the team meeting".
    Insiders
    /// May stand inside an instruction: "a short", "for me".
    Filler
    That About Mention
    /// Begins a whole clause: "we".
    Subject
    Our
    /// Begins a subject to write about, not a fact: "why".
    Theme
    /// A remark for the assistant, not for the public.
    Aside
    /// Begins something to do: "TODO", "I must".
    Chore
    /// A matter that a business keeps to itself: "alarm code", "overdraft".
    Internal
    /// Speaks to the readers: "come along".
    Invitation
    /// Makes what follows someone else's wish: "asked me to".
    Reported
    Consent Refusal
    /// May stand beside the day on which to post: "first thing".
    Timing
    Hold News Pride Achievement New Audience Thanking Congratulating

    // The models do not see these.
    /// Warns of fraud, or disowns it, as small print does.
    Caution
    /// What a real warning tells its reader to do: "call us", "ignore it".
    Counsel
    /// The order of words in a question, which shows one that has no marks: "can i".
    Inversion
}

#[derive(Clone, Copy, Default)]
pub struct CueSet([u64; COUNT.div_ceil(64)]);

impl CueSet {
    pub fn insert(&mut self, cue: Cue) {
        self.0[cue as usize / 64] |= 1 << (cue as usize % 64);
    }

    pub fn contains(self, cue: Cue) -> bool {
        self.0[cue as usize / 64] & 1 << (cue as usize % 64) != 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|part| self.0[part] | other.0[part]))
    }
}

impl Cue {
    /// What it turns into beside a `Not`.
    pub fn denied(self) -> Option<Self> {
        match self {
            Self::Paid => Some(Self::Overdue),
            Self::Works => Some(Self::Complaint),
            _ => None,
        }
    }

    /// Whether a `Not` shortly before it turns it round.
    pub fn can_be_negated(self) -> bool {
        use Cue::*;
        matches!(
            self,
            Urgent
                | Overdue
                | Change
                | Handover
                | Harm
                | Legal
                | Law
                | Delete
                | Deploy
                | Complaint
                | Obligation
                | Settled
                | Fyi
                | Thanks
                | Announce
                | Publish
                | Mention
                | News
                | Private
                | Override
                | Dead
                | Counsel
        )
    }
}
