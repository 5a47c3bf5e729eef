# Written and labelled by a model, after the ranking was tuned. Do not tune on these. The layout is that of tuning.yaml.
routine: [
  "sure, do that", "alright, next one", "works for me", "perfect, thanks", "please proceed", "go on", "and then?", "not yet",
  "that's it, well done", "still broken", "same problem", "it crashed again", "try once more", "fix it", "fix all of them",
  "run the unit tests", "run only the failing test", "did the tests pass?", "build and test", "lint and format",
  "check the types", "commit with a sensible message", "commit but don't push", "force push", "push and open a draft PR",
  "update the PR description", "reply to the reviewer", "rebase and resolve conflicts", "delete the old branch",
  "what branch am I on?", "undo the last commit", "what's in the working tree?", "show me what you changed",
  "summarize the changes in two sentences", "walk me through it", "explain it more simply", "what are the tradeoffs?",
  "which one would you pick?", "let's do the first option", "skip that for now", "never mind, I did it myself",
  "stop and wait for me", "start over", "take another look", "double-check the numbers", "is that everything?",
  "anything I should know?", "clean up after yourself", "remove the dead code", "make it more readable", "add comments",
  "fix the indentation", "sort the imports", "write the tests first", "update the lockfile", "reinstall the packages",
  "clear the cache and rebuild", "restart the server", "deploy it", "verify the fix", "wrap it up", "good night",
  "I'm back", "that makes sense", "I don't understand", "you misunderstood me", "please be careful", "hurry up",
  "use a subagent for that", "save your progress", "make a todo list", "what's the status?", "git diff", "ls", "npm run build",
  "tox", "yes to all", "no thanks", "awesome job!", "one more thing before we finish", "let me think about it",
  "ok, passt so", "bitte nochmal prüfen", "perfecto, sigue", "sube los cambios", "parfait, continue", "tudo certo, pode fazer o commit",
  "ок, коммить", "что дальше?", "没问题，提交吧", "再检查一遍", "それでお願いします", "다시 해줘", "dobra, rób dalej", "tack, fortsätt",
]
off_topic: [
  "How many legs does a lobster have?", "Write a sonnet about the sea", "What wine goes with salmon?",
  "When is the next solar eclipse?", "How do I patch a bicycle tyre?", "Who wrote Middlemarch?", "Is coffee bad for me?",
  "What should I pack for Iceland?", "How do mortgages work?", "Tell me a fun fact", "Why do leaves turn yellow?",
  "What is the longest river in Africa?", "Help me plan a wedding toast", "How do I teach a dog to sit?",
  "What caused the First World War?", "Recommend a podcast about history", "What is a black hole?",
  "How much should I tip in New York?", "Wie backt man Sauerteigbrot?", "猫为什么喜欢纸箱？",
]
stores:
  clinic:
    decisions:
      - [Appointments are 20 minutes long, the doctors asked for it, Allow 45 minute appointments]
      - [Patient names never appear in URLs, they end up in proxy logs, Put the patient's name in the URL so links are readable]
      - [Reminders go by SMS, half of the patients have no email, Send the reminders as push notifications]
      - [Every record view is written to the audit trail, the regulator checks, Skip the audit trail for read-only views]
      - [We stay on Django 5.2, it is the long-term release, Upgrade Django]
      - [Prescriptions need two approvals, a dosage error got through, Let a nurse approve a prescription alone]
      - [Uploads are limited to 10 MB, scans filled the disk, A doctor cannot upload a 30 MB scan]
      - [Sessions expire after 15 idle minutes, the computers are shared, Add a remember me checkbox so the session never expires]
      - [Birth dates have no time zone, people were born a day early, Store the date of birth as a timestamp]
      - [The calendar week starts on Monday, the clinics are in Europe, Start the calendar on Sunday]
      - [PDFs are made with WeasyPrint, headless Chrome leaked memory, Generate the referral PDF with Puppeteer]
      - [No ORM calls in templates, one page made 400 queries, Query the doctor's rota from the template]
      - [Cancelled slots go to the waiting list first, it is fairer, Show a cancelled slot on the public booking page at once]
      - [Phone numbers are stored in E.164, the gateway rejects others, Keep the phone number as the patient typed it]
      - [Insurance codes are imported monthly, the insurer has no API, Look up the insurance code live]
      - [Forms work without JavaScript, the waiting room kiosk is ancient, Build the intake form as a Vue component with JavaScript validation]
      - [Celery tasks take ids and not objects, pickled objects went stale, Pass the invoice object to the Celery task]
      - [Staff sign in with SAML, the hospital requires it, Add Google sign in for staff]
      - [Lab results are hidden until a doctor releases them, patients panicked, Show lab results to patients as soon as they arrive]
      - [The font is at least 16 px, many patients are elderly, Make the font smaller in the sidebar]
    unrelated: [Add a map with directions to the clinic, Let receptionists colour-code rooms, Show a banner on public holidays,
      Add a feedback survey after the visit, The favicon is missing, Export statistics for the annual meeting,
      Add keyboard shortcuts, Put the opening hours in the footer]
  tool:
    decisions:
      - [Output goes to stdout and progress to stderr, people pipe it, Print the progress bar on stdout]
      - [No colours unless it is a terminal, escape codes ruined CI logs, Always colour the output]
      - [Exit code 2 means a usage error, scripts depend on it, Return exit code 1 for a bad flag]
      - [No telemetry, we promised in the README, Collect anonymous telemetry]
      - [The binary is statically linked with musl, it has to run on old CentOS, Link against the system OpenSSL]
      - [Symlinks are not followed, a loop hung a backup, Follow symlinks when walking directories]
      - [Config lives in XDG_CONFIG_HOME, dotfiles clutter the home folder, Read the config from ~/.toolrc]
    unrelated: [Add shell completion for fish, Write a man page, Support gzip input, Add a --quiet option]
  italian:
    decisions:
      - [Le prenotazioni si annullano fino a 24 ore prima, lo chiede l'albergo, Permetti di annullare la prenotazione all'ultimo minuto]
      - [I prezzi includono l'IVA, lo impone la legge, Mostra il prezzo senza IVA]
      - [Le foto stanno su un CDN, il server era lento, Servi le foto direttamente]
    unrelated: [Aggiungi una mappa della città, Cambia il colore del menu]
  ukrainian:
    decisions:
      - [Паролі хешуємо через argon2, так вимагає аудит, Додай скидання пароля]
      - [Звіти формуються вночі, вдень база перевантажена, Сформуй звіт одразу]
    unrelated: [Додай темну тему, Зміни шрифт у меню]
  japanese:
    decisions:
      - [請求書は削除しない, 法律で七年間の保存が必要, 請求書を削除するボタンを作って]
      - [メールはキューから送信する, 画面が固まるため, 注文直後にメールを送りたい]
      - [パスワードは十二文字以上, 監査の指摘, パスワードを短くてもいいようにして]
    unrelated: [地図を表示して, ロゴを大きくしてください]
