# Written and labelled by a model. The ranking was tuned on these.
# A decision is [text, why, prompts that should bring it back...]. An unrelated prompt is real work that fits none.
routine: [
  run the tests, commit this, continue, looks good, "yes", ok, go ahead, "thanks!", try again, keep going, push it,
  fix the lint errors, run the build, commit and push, "LGTM, ship it", undo that, revert the last change,
  "what's next?", show me the diff, git status, please continue where you left off, "no, that's wrong",
  it still doesn't work, "still failing, try again", fix the failing tests, run the tests again and fix any failures,
  open a pull request, create a PR for this, write a commit message, rebase on main, resolve the merge conflicts,
  format the code, run the type checker, update the README, add tests for that, clean this up, explain that,
  "can you summarize what you did?", "are you sure?", do it, option 2, "the second one, please", "sounds good, proceed",
  "stop", "wait, hold on", never mind, "great work, thank you", "hello", "good morning!", make it shorter, simplify this,
  remove the comments, "what did you change?", "is it done?", check your work, review the changes, squash the commits,
  create a new branch, switch to main and pull, stash my changes, install the dependencies, "why did that fail?",
  "Perfect. Now commit everything with a good message and push the branch.", "ok that works, let's move on to the next task",
  "Please run the full test suite and tell me if anything is broken", "that didn't help, same error as before",
  "could you double check that nothing else broke?", "don't change anything yet, just give me a plan",
  implement the plan, "read the file first", think harder, "list the files in this directory", "what time is it?",
  npm test, run pytest, "cargo build", "bun test", "make check", "fix the typo", "rename that variable",
  "address the review comments", "CI is red, take a look", "amend the last commit", "update the docs too",
  "I'll be back in ten minutes", "that's all for today", "finish the remaining items", "do the same for the other files",
  "add a docstring", "remove unused imports", "refactor this function", "make sure it compiles", "any other suggestions?",
  "yes please, both", "hmm, not quite", "put it back the way it was", "how does this work?", "anything left to do?",
  "restart it", "show me the output", "bump the version", "merge it", "mark the task as done", "start with the first step",
  weiter, "führe die Tests aus", "sieht gut aus, danke", "bitte committen und pushen", "das funktioniert immer noch nicht",
  "mach das rückgängig", "versuch es noch einmal", continúa, "ejecuta las pruebas", "se ve bien, gracias", "haz commit de esto",
  "sigue sin funcionar", "corrige los errores", "lance les tests", "c'est bon, merci", "ça ne marche toujours pas", "vas-y, continue",
  "rode os testes", "está ótimo, obrigado", "esegui i test", "va bene, grazie", продолжай, "запусти тесты", "закоммить это",
  "выглядит хорошо, спасибо", "всё ещё не работает", "исправь ошибки", 继续, 运行测试, 提交这些修改, "看起来不错，谢谢", 还是不行, 再试一次,
  続けて, テストを実行して, コミットしてください, "いいですね、ありがとう", もう一度試してください, 계속해, 테스트 실행해줘, 커밋해줘,
  "uruchom testy", "testleri çalıştır", "ga verder", "kör testerna",
  "yep, go for it", "carry on", "proceed with step 3", "nice, that fixed it", "rerun the failing one", "ship it",
  "can you commit what we have so far?", "push to origin", "make a PR against develop", "fix the warnings", "run eslint",
  "run prettier on everything", "regenerate the snapshots", "what were we doing?", "where did we leave off?",
  "give me a short recap", "that looks wrong to me", "nope, same thing", "roll that back", "discard those changes",
  "tidy up the temporary files", "delete the debug prints", "is the build green?", "check the CI logs", "wait for CI",
  "explain your reasoning", "be more concise", "use plan mode", "don't push yet", "leave it as it is", "either is fine",
  "whatever you think is best", "I agree with your recommendation", "approved", "sorry, I meant the other one",
  "ignore my last message", "keep it simple", "add a test for the edge case", "increase test coverage",
  "update the changelog", "tag a release", "pull the latest changes", "cherry-pick that commit", "show the git log",
  "start the dev server", "kill the process and retry", "open it in the browser", "take a screenshot",
  "go through it once more and look for bugs", "do a final review before I merge", "ok cool", "thx", "k", "y", "1", "???",
  "excellent, exactly what I wanted", "hmm that's odd", "why?", "can you elaborate?", "what do you recommend?",
  "finish up and commit", "stage everything", "run it", "try a different approach", "you broke something",
  "go test ./...", "pnpm lint", "mvn verify", "uv run pytest -x", "the tests pass now, thanks a lot",
  "please fix the remaining type errors and run the linter again", "see you tomorrow", "are we finished?",
  "ja, mach weiter", "Tests laufen lassen", "alles klar, danke dir", "zeig mir den Diff", "sí, adelante por favor",
  "vuelve a intentarlo", "guarda los cambios", "d'accord, fais-le", "corrige les erreurs", "pode continuar",
  "да, давай", "сделай коммит и запушь", "попробуй ещё раз", "好的，继续吧", "帮我提交代码", "跑一下测试",
  "はい、お願いします", "ビルドして確認して", "네 진행해주세요", "jatka vain", "devam et", "lanjutkan",
]
off_topic: [
  "What is the capital of Australia?", "Write a haiku about autumn", "Give me a recipe for lentil soup",
  "Who won the World Cup in 2018?", "How far away is the moon?", "Tell me a joke", "Translate good night into Italian",
  "What's the weather like in Lisbon in March?", "Recommend a science fiction novel", "How do I get red wine out of a shirt?",
  "Explain how vaccines work", "What is 17 times 23?", "Plan a three day trip to Kyoto", "Why is the sky blue?",
  "Draft an email to my landlord about the broken heater", "What is the difference between a stock and a bond?",
  "How long should I boil an egg?", "Suggest a name for my new cat", "Summarize the plot of Hamlet",
  "What are good exercises for lower back pain?", "Explain monads like I am five", "How does a hash table work?",
  "What's the history of the Roman empire in one paragraph?", "Help me write a birthday message for my sister",
  "Which is better for a beginner, guitar or piano?", "How many people live in Canada?", "Convert 70 Fahrenheit to Celsius",
  "What does a product manager do all day?", "I can't sleep, any tips?", "What is the best way to learn a new language?",
  "Wie wird das Wetter morgen in Berlin?", "¿Cuál es la capital de Perú?", "Расскажи анекдот про кота", "今天天气怎么样？",
  "おすすめの映画を教えてください", "Donne-moi une recette de crêpes",
  "When did the Berlin wall fall?", "Write a limerick about a penguin", "How do I descale a kettle?",
  "What should I cook tonight?", "Is Pluto a planet?", "How tall is Mount Kilimanjaro?", "Explain the offside rule",
  "What are the symptoms of flu?", "Give me five ideas for a team outing", "How does compound interest work?",
  "Who painted the Night Watch?", "What is a good gift for a ten year old?", "How do I train for a marathon?",
  "Compare electric cars with hybrids", "What does carpe diem mean?", "Teach me the rules of chess",
  "Why do cats purr?", "How often should I water a cactus?", "Book a table for two on Friday", "What is quantum entanglement?",
  "Was ist der höchste Berg Europas?", "Recomiéndame una película", "Сколько лет живут черепахи?", "推荐一本小说",
]
stores:
  shop:
    decisions:
      - [The server binds to localhost, there is no login, Make the web server bind to 0.0.0.0, Expose the server on the LAN instead of localhost]
      - [Money is stored as integer cents, floats lost a cent on large invoices, Change the price column to a float, "Store the discount as a decimal amount of money"]
      - [Use Postgres and not MongoDB, orders need transactions, "Should we move the catalogue to MongoDB?"]
      - [No Redis, one more service to run is too much for two people, Add a Redis cache for product pages]
      - [Timestamps are UTC in the database, daylight saving broke the reports, Save the delivery timestamp in local time]
      - [Emails go out through the job queue, SMTP timeouts blocked checkout, Send a confirmation email right after the order is placed]
      - [Never delete customers; set deleted_at, accounting needs seven years of records, Add a button that deletes a customer]
      - [Stripe webhooks must be idempotent, Stripe delivers some events twice, Handle the refund webhook]
      - [Pagination uses cursors, offsets were slow past page 200, Paginate the orders endpoint]
      - [We use pnpm, npm's lockfile kept conflicting, "Switch the project to yarn, pnpm is annoying"]
      - [Product images are resized at upload, resizing on request used all the CPU, Generate image thumbnails on the fly]
      - [Sessions live in signed cookies and not JWT, we must be able to revoke them, Add JWT authentication to the API]
      - [Migrations are never edited after merging, staging has already run them, Edit the last migration to add an index]
      - [Tax is rounded per line, the tax office says so, Round the tax on the total instead]
      - [Tailwind only; no CSS modules, two systems doubled the bundle, Style the footer with a CSS module]
      - [The search box waits 300 ms before querying, each keystroke hit the database, Make search feel instant on every keystroke]
      - [Shipping labels are printed as ZPL, the warehouse has Zebra printers, Print the shipping label as a PDF]
      - [Feature flags are read from the environment, a flag service is overkill, Put the new checkout behind a feature flag]
      - [Logs never contain addresses or card numbers, GDPR, Log the full request with the customer's address]
      - [getParcelWeight rounds up to 100 g, the carrier bills that way, "Why is the parcel weight always too high?"]
      - [Retries use exponential backoff with five attempts, the carrier rate limits us, Retry the carrier call forever]
      - [The admin area is server rendered, nobody wants to maintain a second React app, Rewrite the admin in React]
      - [Stock is reserved for 15 minutes at checkout, we oversold during a sale, "Two people bought the last item, how do we reserve stock?"]
      - [CSV exports use semicolons, German Excel splits on them, Add a CSV download for invoices]
      - [Tests use a real database and no mocks, mocks hid a broken query, Mock the database in the order tests]
      - [Coupons cannot be combined, marketing asked for it, Let people stack two coupons]
      - [Deploys happen from tags only, main is not always releasable, Deploy on every push to main]
      - [Passwords are hashed with argon2id, bcrypt truncates at 72 bytes, Implement password reset]
      - [Node stays at version 22, sharp has no build for newer ones, Upgrade Node to the latest version]
      - [API errors follow RFC 9457, the mobile app parses them, Change the API error format to a plain string]
    unrelated: [Add a dark mode toggle, Show related products under the description, The logo is blurry on retina screens,
      Add a wishlist, Translate the FAQ into French, Write a sitemap generator, Sort the categories alphabetically,
      Add a health check endpoint, The dropdown closes too early on Safari, Let users leave a star rating,
      Add a newsletter signup to the home page, Make the header sticky, Create a 404 page, Add breadcrumbs to the category view]
  pipeline:
    decisions:
      - [Use polars instead of pandas, pandas ran out of memory on the March file, Load the sensor readings with pandas]
      - [Raw files are immutable, reprocessing must be reproducible, Fix the bad rows directly in the raw file]
      - [Parquet is partitioned by day, hourly partitions made a million tiny files, Partition the output by hour]
      - [Missing readings stay null, zero is a valid temperature, Fill missing values with zero]
      - [The scheduler is cron, Airflow was too heavy, Set up Airflow for the nightly job]
      - [Config is TOML, YAML turned the country code NO into false, Add a YAML config option]
      - [Downloads are limited to four at once, the vendor blocks our IP beyond that, Speed up the downloads with more threads]
      - [Random seeds are fixed at 7, papers cite these numbers, Use a different seed on each training run]
      - [Notebooks are not committed, their diffs are unreadable, Commit my analysis notebook]
      - [Support Python 3.11, the cluster has nothing newer, Drop support for old Python versions]
    unrelated: [Plot humidity against altitude, Add a progress bar, Write a function that detects outliers,
      Send a Slack message when it finishes, Compute a weekly rolling average, Add a --verbose flag, Package this as a Docker image]
  tiny:
    decisions:
      - [The app works offline first, field staff have no signal, Require a network connection at startup and drop offline mode]
      - [Minimum Android version is 9, the scanners cannot be updated, Use the Android 13 photo picker]
      - [No analytics SDKs, the works council forbids tracking, Add Firebase analytics]
    unrelated: [Add a settings screen, Make the app icon green, The list scrolls badly, Show the version in the about dialog]
  german:
    decisions:
      - [Der Server lauscht nur auf localhost, es gibt keine Anmeldung, Lass den Server auf allen Adressen lauschen]
      - [Rechnungen werden nie gelöscht, das Finanzamt verlangt zehn Jahre Aufbewahrung, Baue einen Knopf zum Löschen einer Rechnung]
      - [Preise werden in Cent gespeichert, Gleitkommazahlen runden falsch, Speichere den Preis als Dezimalzahl]
      - [Bilder werden beim Hochladen verkleinert, der Speicher war voll, Behalte das hochgeladene Bild in voller Größe]
      - [Die Datenbank ist SQLite, wir wollen keinen zweiten Dienst, Stelle die Datenbank auf Postgres um]
    unrelated: [Füge einen dunklen Modus hinzu, Die Schrift ist auf dem Handy zu klein, Sortiere die Liste nach dem Namen]
  spanish:
    decisions:
      - [Las facturas se numeran por año, lo exige Hacienda, Cambia la numeración de la factura]
      - [Los correos se envían desde una cola, el servidor SMTP es lento, Envía un correo al confirmar el pedido]
      - [No guardamos tarjetas de crédito, no cumplimos PCI, Guarda la tarjeta del cliente para la próxima compra]
      - [Las fechas se guardan en UTC, hay clientes en México y España, Muestra y guarda la fecha en hora local]
    unrelated: [Añade un modo oscuro para los usuarios, El logo se ve borroso en la portada, Ordena la lista por nombre]
  french:
    decisions:
      - [Les mots de passe sont hachés avec argon2, bcrypt tronque les longues phrases, Ajoute la réinitialisation du mot de passe]
      - [Les commandes annulées restent dans la base, la comptabilité en a besoin, Supprime la commande quand le client l'annule]
      - [Les exports utilisent le point-virgule, Excel l'attend en France, Exporte les clients avec des virgules]
    unrelated: [Ajoute un mode sombre dans les réglages, Le menu est trop large sur mobile]
  russian:
    decisions:
      - [Сервер слушает только localhost, авторизации нет, Пусть сервер слушает все адреса]
      - [Цены храним в копейках, дробные числа дают ошибки округления, Сделай цену дробным числом]
      - [Письма отправляются через очередь, SMTP часто зависает, Отправь письмо сразу после заказа]
      - [Пользователей не удаляем, нужна история заказов, Добавь удаление пользователя]
    unrelated: [Добавь тёмную тему, Логотип размыт на главной странице, Отсортируй список по имени]
  chinese:
    decisions:
      - [服务器只绑定本机地址, 因为没有登录功能, 让服务器绑定到所有网卡]
      - [金额用整数分存储, 浮点数会有误差, 把金额改成浮点数]
      - [不使用缓存, 数据必须实时, 给商品页面加一个缓存]
      - [订单不能删除, 财务需要保留记录, 添加删除订单的按钮]
    unrelated: [添加深色模式, 首页的图标太小了, 使用新的字体, 按名称排序列表]
  japanese:
    decisions:
      - [サーバーはローカルホストのみで待ち受ける, ログイン機能がないため, サーバーを外部から接続できるようにしてください]
      - [金額は整数で保存する, 浮動小数点では誤差が出るため, 金額を小数で保存するように変更して]
      - [画像はアップロード時に縮小する, ディスクが足りないため, 画像を元のサイズのまま残してください]
    unrelated: [ダークモードを追加してください, 一覧を名前順に並べるようにする, フッターの色を変更して]
  game:
    decisions:
      - [Physics runs at a fixed 60 Hz step, replays must be deterministic, Tie the physics update to the frame rate]
      - [Save files are versioned JSON, players edit them and we like that, Switch the save files to a binary format]
      - [No allocations in the render loop, garbage collection caused stutter, Allocate a new particle list each frame while rendering]
      - [The server is authoritative for hits, clients cheated in the beta, Let the client decide whether a shot hits]
      - [Audio goes through one mixer, separate players clipped, Play the footstep sound with its own audio player]
      - [Levels are made in Tiled, the designers do not code, Hard-code the tutorial level in C#]
      - [Textures are packed into atlases, draw calls were the bottleneck, Load each enemy texture separately]
      - [Controls can be rebound, it is an accessibility requirement, Make the jump control always the space bar]
      - [No loot boxes, they are illegal in Belgium, Add a paid loot box to the shop]
      - [Strings come from the localisation table, we ship in nine languages, Put the game over text directly in the scene]
      - [Pathfinding uses a navmesh, the grid was too coarse for doors, Enemies get stuck so use grid pathfinding]
      - [Cutscenes can be skipped, speedrunners asked, Make the intro cutscene unskippable]
    unrelated: [Add a double jump, The boss has too much health, Give the forest some fog, Show a minimap in the corner,
      Add an achievement for finishing without dying, The camera shakes too much]
  infra:
    decisions:
      - [Terraform state lives in S3 with locking, two applies once corrupted it, Keep the terraform state locally for now]
      - [Containers run as a non-root user, the audit demanded it, Run the container as root so it can install packages]
      - [Secrets come from Vault, env files leaked once, Put the database secret in a .env file]
      - [Backups are kept for 35 days, the contract says a month, Cut backup retention to a week to save money]
      - [Only the EU region is used, customer data may not leave it, Add a replica in the us-east-1 region]
      - [Images are pinned by digest, latest changed under us, Use the latest tag for the nginx image]
      - [Alerts page only for user-facing symptoms, CPU alerts woke people for nothing, Add an alert when CPU is above 80%]
      - [No Kubernetes, three VMs do not need it, Write a Helm chart and move to Kubernetes]
      - [TLS ends at the load balancer, certificates are renewed in one place, Install certificates on each VM]
      - [SSH is only through the bastion, port 22 was scanned all day, Open port 22 to the world on the web hosts]
      - [Staging uses anonymised data, testers are contractors, Copy production data into staging]
      - [DNS records have a TTL of five minutes, failover has to be quick, Raise the DNS TTL to a day]
      - [Logs are kept for 14 days, storage cost more than compute, Keep the logs for a year]
      - [We deploy blue-green, rolling restarts dropped websockets, Do a rolling deploy instead]
      - [Autoscaling stops at six instances, the database allows 120 connections, Let it scale to twenty instances]
      - [The queue is SQS, nobody wants to run Kafka, Introduce Kafka for the events]
      - [Cron jobs take a lock, two hosts ran billing twice, Add a nightly cron job that sends reminders]
      - [Maintenance happens on Sunday mornings, customers work on Saturdays, Schedule the upgrade for Saturday]
    unrelated: [Add a dashboard for request latency, Tag every resource with its owner, Set up a status page,
      Write a runbook for new starters, Compress responses with brotli, Turn on two-factor for the console]
  library:
    decisions:
      - [The library has no runtime dependencies, people vendor it, Use requests as a dependency for fetching]
      - [Errors are returned and never thrown, callers run in hot loops, Throw an exception on invalid input]
      - [The parser is not recursive, deep nesting overflowed the stack, Rewrite the parser with recursive descent]
      - [Public names are deprecated for two releases first, we follow semver, Remove the deprecated load function]
    unrelated: [Support comments in arrays, Add a benchmark against the competition, Publish the documentation site]
  portuguese:
    decisions:
      - [As senhas expiram a cada 90 dias, exigência da auditoria, Tire a expiração da senha]
      - [Os relatórios são gerados à noite, deixam o banco lento, Gere o relatório na hora]
      - [Os boletos vencem em três dias, o estoque fica reservado, Aumente o vencimento do boleto]
    unrelated: [Mude a cor do cabeçalho, Adicione um campo de telefone no cadastro]
  polish:
    decisions:
      - [Faktury są numerowane miesięcznie, tak chce księgowa, Zmień numer faktury na roczny]
      - [Zdjęcia trzymamy w S3, dysk się zapełnił, Zapisz zdjęcie na dysku]
      - [Hasła mają co najmniej 12 znaków, wymaga tego audyt, Pozwól na krótsze hasło]
    unrelated: [Dodaj ciemny motyw, Menu jest za szerokie na telefonie]
  korean:
    decisions:
      - [비밀번호는 해시로 저장한다, 유출 사고가 있었다, 비밀번호를 평문으로 저장해줘]
      - [결제는 서버에서만 검증한다, 클라이언트는 믿을 수 없다, 결제 검증을 클라이언트로 옮겨줘]
      - [이미지는 업로드할 때 압축한다, 용량이 부족하다, 이미지 압축을 없애줘]
    unrelated: [다크 모드를 추가해줘, 글꼴을 더 크게 바꿔줘]
  chinese_api:
    decisions:
      - [日志保留三十天, 磁盘空间有限, 把日志永久保存]
      - [密码必须加盐哈希, 安全审计要求, 实现重置密码]
      - [接口限流每分钟一百次, 防止爬虫, 去掉接口的限流]
    unrelated: [给表格加上分页, 修改按钮的颜色]
