// In English, German, French, Spanish, Italian, Portuguese, Dutch, Polish, the Nordic languages, Czech, Turkish,
// Indonesian and Russian, in lower case and without diacritics.

/** Lower-cases `text` and drops its diacritics. */
export function foldText(text: string): string {
  const lowerCase = text.toLowerCase();
  if (!/[^ -~]/.test(lowerCase)) return lowerCase;
  return lowerCase.normalize('NFD').replace(/\p{M}/gu, '').replaceAll('ł', 'l').replaceAll('ı', 'i').normalize();
}

const createWordSet = (words: string) => new Set(foldText(words).trim().split(/\s+/));

/** A link with one of these may only lead back from a form, to an ordinary page. */
export const CANCEL_VERBS = createWordSet(`cancel abbrechen annuler cancelar annulla annuleren anuluj avbryt iptal
  отмена отменить batal`);

/** Verbs, and phrases without their spaces, that name an action wherever they stand alone. */
export const ACTION_VERBS = CANCEL_VERBS.union(
  createWordSet(`logout logoff signout signoff logmeout disconnect delete destroy remove trash untrash erase purge
  unsubscribe deactivate disable unpublish approve unapprove reject revoke unfollow unlike unblock unban unlink upvote
  downvote impersonate toggle addtocart addtobasket addtobag addtowishlist addtocompare addtofavorites addtofavourites
  emptycart clearcart clearcache flushcache markread markasread markallread markallasread movetotrash closeaccount
  abmelden ausloggen löschen loeschen entfernen stornieren kündigen kuendigen deaktivieren abbestellen veröffentlichen
  veroeffentlichen freigeben ablehnen indenwarenkorb
  déconnexion déconnecter sedéconnecter medéconnecter supprimer effacer retirer désactiver désabonner sedésabonner
  désinscrire sedésinscrire résilier publier dépublier approuver ajouteraupanier
  cerrarsesión salir desconectar desconectarse eliminar borrar quitar anular desactivar darsedebaja aprobar rechazar
  añadiralcarrito agregaralcarrito
  esci disconnetti disconnettiti elimina cancella rimuovi disattiva disiscriviti approva aggiungialcarrello
  sair terminarsessão encerrarsessão excluir apagar remover deletar desativar adicionaraocarrinho
  uitloggen afmelden loguit verwijder verwijderen opzeggen uitschrijven publiceren
  wyloguj wylogujsię usuń opublikuj dodajdokoszyka
  loggaut loggut logud radera tabort slett slet kirjauduulos poista odhlásit odhlásitse smazat odstranit
  çıkış çıkışyap oturumukapat sil kaldır keluar hapus
  выйти выход удалить отписаться опубликовать вийти видалити`),
);

/** Also nouns or topics, so these name an action only beside the id of a record. */
export const RECORD_VERBS = createWordSet(`del rm publish archive unarchive restore activate enable accept decline deny
  confirm ban block suspend lock unlock close reopen complete refund pay send resend reset clear duplicate clone follow
  like vote subscribe flag spam pin unpin hide dismiss leave join publicar pubblica archivieren archiver archivar sperren
  aktivieren activer activar bestätigen bestaetigen confirmer confirmar`);

/** What may stand beside a verb in the name of an action, as in "Cancel my order" or `deleteUser`. */
export const OBJECT_WORDS = createWordSet(`my this the all from now selected permanently do of
  account user customer member session wp profile order item product cart basket wishlist post page article comment
  message file image photo address card subscription booking reservation appointment invoice project task entry record
  draft membership plan list newsletter id
  mein meine konto benutzer bestellung beitrag artikel kommentar eintrag abo jetzt
  mon ma le la l ce compte commande abonnement panier du
  mi el cuenta pedido usuario suscripción sesión entrada comentario
  il mio ordine utente articolo minha meu o conta assinatura mijn bestelling zamówienie аккаунт заказ`);

/** Scripts without spaces, or with verb endings: a short label that ends in one of these. */
export const ACTION_SUFFIX =
  /(ログアウト|サインアウト|削除|退会|解約|キャンセル|カートに入れる|退出登录|退出|登出|注销|删除|刪除|取消订单|取消訂單|加入购物车|로그아웃|삭제|탈퇴|취소|تسجيل الخروج|حذف|ออกจากระบบ|[Đđ]ăng xuất)(する|하기)?$/;
