//! Each way of installing, outside the checkout, and the container's entry.

use testbed::console::TOKEN;
use testbed::{Office, Ran, free_port, real, workspace};

/// A computer on which another product's `agent` comes first on the path.
fn computer() -> Office {
    let mut office = Office::bare(&std::env::temp_dir(), "laptop");
    office.write("../other/agent", "#!/bin/sh\necho the other agent ran; exit 9\n");
    office.shell("chmod +x other/agent && chmod 755 .");
    let home = office.home().display().to_string();
    office.set("PATH", format!("{home}/other:{home}/my apps/usr/bin:/usr/bin:/bin"));
    office.set("CHECKOUT", workspace().display());
    office
}

/// Runs a script in the checkout, with this user's toolchain. `$THERE` is the office's home folder.
fn in_checkout(office: &Office, script: &str) -> Ran {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-ec", script]).current_dir(workspace()).env("THERE", office.home());
    // Cargo would build again if it saw the variables that it sets for a test.
    for (key, _) in std::env::vars()
        .filter(|(key, _)| key.starts_with("CARGO_PKG_") || key.starts_with("CARGO_MANIFEST_"))
    {
        shell.env_remove(key);
    }
    Ran::of(shell.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped()).spawn().unwrap())
        .exits(0)
}

fn does_the_job(office: &Office) {
    assert_eq!(office.shell("ls 'my apps/usr/bin'").out, "employee\n");
    office.shell("\"$CHECKOUT/examples/demo.sh\" \"$(mktemp -d -p .)\"").says("Nothing was sent.");
}

#[test]
fn the_tarball_and_the_deb_do_the_job() {
    let office = computer();
    in_checkout(&office, "scripts/dist.sh debug \"$THERE\"");
    // As the GitHub action unpacks it.
    office.shell(
        "mkdir unpacked && tar -xzf *.tar.gz -C unpacked --strip-components 1 && unpacked/employee -V",
    );
    office.shell("PREFIX='my apps/usr' unpacked/install.sh");

    office.shell("mkdir -p taken/bin && touch taken/bin/employee");
    office.run("env PREFIX=taken unpacked/install.sh").exits(2).says("is another program");
    office.shell("rm -r unpacked");
    does_the_job(&office);
    office.shell("'my apps/usr/lib/ai-employee/install.sh' --uninstall && rmdir 'my apps/usr'");

    office.shell("dpkg-deb -x *.deb 'my apps' && dpkg-deb -f *.deb Depends").says("libc6 (>=");
    does_the_job(&office);
}

#[test]
fn make_install_brings_the_manual_and_uninstall_leaves_only_what_was_there() {
    let office = computer();
    let make = |goal| {
        in_checkout(&office, &format!("make {goal} PROFILE=debug PREFIX=/usr DESTDIR=\"$THERE/my apps\""))
    };
    office.write("../my apps/usr/share/man/man1/other.1", "");
    let before = office.shell("find 'my apps'").out;
    make("install");
    does_the_job(&office);

    let shared = |path: &str| office.read(&format!("../my apps/usr/share/{path}"));
    assert!(shared("man/man1/employee-evidence-pack-verify.1").contains("offline"));
    assert!(shared("doc/ai-employee/THIRD-PARTY.txt").contains("aws-lc-sys"));
    office.write(
        "../complete",
        ". 'my apps/usr/share/bash-completion/completions/employee'
        COMP_WORDS=(employee \"$@\") COMP_CWORD=$#
        _employee employee \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"
        echo \"${COMPREPLY[@]}\"",
    );
    office.ok("bash complete approve --rev").says("--review");
    office.ok("bash complete connect imap --smtp-h").says("--smtp-host");
    office.ok("bash complete evidence-pack ver").says("verify");

    make("uninstall");
    assert_eq!(office.shell("find 'my apps'").out, before);
}

#[test]
fn the_entry_needs_a_token_serves_the_console_and_keeps_its_state_on_the_disk() {
    let (mut office, port) = (computer(), free_port());
    in_checkout(
        &office,
        "make install PROFILE=debug PREFIX=\"$THERE/my apps/usr\" && cp scripts/server.sh \"$THERE\"",
    );
    office.shell("mkdir disk");
    office.unset("EMPLOYEE_MACHINE").set("EMPLOYEE_DISK", "disk").set("PORT", port);
    office.run("sh server.sh orchestrator").exits(2).says("Set EMPLOYEE_WEB_TOKEN");
    office.run("env EMPLOYEE_WEB_TOKEN=short sh server.sh orchestrator").exits(2);
    assert_eq!(office.shell("ls -A disk").out, "");

    office.set("EMPLOYEE_WEB_TOKEN", TOKEN).set("RENDER_EXTERNAL_HOSTNAME", "shop.example");
    let status = |token: &str| {
        let request = real::agent().get(format!("http://127.0.0.1:{port}/api/vault/status"));
        let request =
            request.header("host", "shop.example").header("authorization", format!("Bearer {token}"));
        request.call().unwrap().status()
    };
    let machines = ["first", "second"].map(|note| {
        let mut server = real::start(&office, "sh server.sh orchestrator", port);
        assert_eq!([status(TOKEN), status("wrong")], [200, 401]);
        assert_ne!(office.ok(&format!("stat -c %u /proc/{}", server.0.id())).out, "0\n");
        office.write(
            &format!("../disk/vault/Inbox/{note}.md"),
            format!("Announce on LinkedIn our {note} shop."),
        );
        testbed::wait_until("it is drafted", || {
            office.shell("ls disk/vault/Pending_Approval").out.contains(note)
        });
        assert_eq!(server.stop(), Some(0));
        assert!(std::net::TcpStream::connect(("127.0.0.1", port)).is_err());
        office.read("../disk/.config/ai-employee/machine")
    });
    assert_eq!(machines[0], machines[1]);
}
