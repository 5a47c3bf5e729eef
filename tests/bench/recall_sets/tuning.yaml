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
